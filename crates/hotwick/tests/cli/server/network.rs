//! Sockets, and what is built on them.

use super::*;

#[test]
fn sockets_carry_streams_and_datagrams_on_any_number_of_threads() {
    for threads in ["thread=1", "thread=4"] {
        let log = passes("sockets", &[threads]);
        assert_eq!(log.matches("so listening on 127.0.0.1").count(), 1, "{log}");
    }
}

#[test]
fn sockets_hold_back_or_say_that_they_overflow() {
    let limits = [
        "thread=1",
        "socket_send_limit=4000000",
        "socket_receive_limit=8000000",
        "mailbox_limit=100",
    ];
    let log = passes("socket_limits", &limits);
    assert_has(&log, &["socket buffer overflow", "over socket_send_limit"]);
}
