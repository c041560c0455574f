//! The input is two versions of a function's body, split at the first zero byte. Neither is run, so
//! this reaches what reads scripts' text and compares their functions.
#![no_main]

use hotwick_bind::Api;
use hotwick_script::{Host, Options, Sources};
use std::rc::Rc;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let module = |body: &[u8]| {
        let source = [b"return function(...)\n", body, b"\nend"].concat();
        hotwick_bind::check_syntax("body", body).ok()?;
        hotwick_bind::check_syntax("module", &source).ok()?;
        Some(Rc::new(move |_: &str| Ok(Some(source.clone()))) as Sources)
    };
    let mut versions = input.splitn(2, |byte| *byte == 0).filter_map(module);
    let (Some(old), Some(new)) = (versions.next(), versions.next()) else {
        return;
    };
    let options = Options {
        sources: old.clone(),
        roots: &["scripts/"],
        write: Box::new(|_| ()),
        time: Box::new(|| 0),
        random_seed: 0,
        saves: Default::default(),
        trusted: false,
    };
    let api = Api::new(hotwick_script::declarations());
    let host = Host::new(hotwick_bind::new_state(), &api, options).unwrap();
    host.require::<()>("module").unwrap();
    host.reload(new).unwrap();
    host.reload(old).unwrap();
});
