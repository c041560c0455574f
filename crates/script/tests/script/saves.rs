use crate::Game;
use hotwick_script::Saves;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn a_save_comes_back_exactly() {
    let game = Game::new(&[]);
    game.run(
        "save = require 'hotwick.save'
        save.store('slot-1', { 1, 2.0, 'a\\0\\255', [10] = false, [0.5] = math.mininteger, deep = { {} } })
        s = save.load('slot-1')",
    );
    let fields = "math.type(s[1]), math.type(s[2]), s[3] == 'a\\0\\255', s[10], s[0.5], #s.deep[1]";
    assert_eq!(
        game.eval(fields),
        "integer float true false -9223372036854775808 0"
    );
    assert_eq!(
        game.run("save.store('slot-1', nil) return save.load('slot-1')"),
        "nil"
    );
}

#[test]
fn what_cannot_be_saved_is_refused_and_the_old_save_stays() {
    let game = Game::new(&[]);
    game.run("save = require 'hotwick.save' save.store('a', 1) loop = {} loop.again, loop[1] = loop, loop");
    game.run("wide = { 0 } for _ = 1, 60 do wide = { wide, wide } end");
    for (arguments, cause) in [
        ("'a', { print }", "got function"),
        ("'a', loop", "contains itself"),
        ("'a', wide", "at most 16 MiB"),
        ("'../a', 1", "cannot name a save"),
    ] {
        let error = game
            .try_run(&format!("save.store({arguments})"))
            .unwrap_err()
            .0;
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(game.eval("save.load('a')"), "1");
}

#[test]
fn version_1_stays_readable() {
    let mut file = b"HWSV\x01\x06\x05\x04\0\0\0best\x03\x2a\0\0\0\0\0\0\0\0".to_vec();
    file.extend_from_slice(&blake3::hash(&file).as_bytes()[..8]);
    let lua = hotwick_bind::new_state();
    let saved = Saves::decode(&lua, &file).unwrap();
    assert_eq!(saved.as_table().unwrap().get::<i64>("best").unwrap(), 42);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_body_is_refused_or_round_trips(body in prop::collection::vec(0..8u8, 0..60), flip: prop::sample::Index) {
        let mut file = [b"HWSV\x01".as_slice(), &body].concat();
        file.extend_from_slice(&blake3::hash(&file).as_bytes()[..8]);
        let lua = hotwick_bind::new_state();
        if let Ok(value) = Saves::decode(&lua, &file) {
            prop_assert!(Saves::decode(&lua, &Saves::encode(&value).unwrap()).is_ok());
        }
        *flip.get_mut(&mut file) ^= 1;
        prop_assert!(!Saves::is_intact(&file));
    }
}
