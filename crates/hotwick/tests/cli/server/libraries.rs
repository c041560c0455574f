//! The libraries that need no socket.

use super::*;

#[test]
fn crypt_and_md5_give_skynets_bytes() {
    passes("crypt", &[]);
}

#[test]
fn queues_coroutines_and_the_datacenter_coordinate_work() {
    passes("coordination", &[]);
}

#[test]
fn sproto_has_skynets_bytes_and_clear_errors() {
    passes("schemas", &[]);
}

#[test]
fn cjson_reads_and_writes_as_lua_cjson_does() {
    passes("json", &[]);
}

#[test]
fn services_share_data_tables_and_channels() {
    passes("sharing", &[]);
}

#[test]
fn snax_services_run_and_take_hotfixes() {
    passes("snax_services", &[]);
}
