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
