//! What must hold for any script and any history of edits.

use crate::Game;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

/// Statements that hold other functions, or text that a careless reader would take for one.
const DISTRACTIONS: [&str; 12] = [
    "-- function (\n",
    "--[==[ ]] function( ]==]",
    "x = 'function() \\' end \\\\'",
    "x = \"\\z\n function {\"",
    "x = { [ [[end]] ] = function() end; function() end }",
    "x = 1 - -0x1p-2 .. 3e+2",
    "repeat local functional until (function() return true end)()",
    "if x then elseif function() end then else end",
    "do goto next ::next:: end",
    "for _ in function() end do end",
    "x = setmetatable({ name = 'a', function() end }, {})[1]",
    "local function twin() return function() end end",
];

/// Records in any order, each with a name and a value.
fn records() -> impl Strategy<Value = Vec<(char, u8)>> {
    let names = subsequence(vec!['a', 'b', 'c', 'd', 'e'], 0..=5).prop_shuffle();
    (names, any::<[bool; 5]>())
        .prop_map(|(names, values)| names.into_iter().zip(values.map(u8::from)).collect())
}

fn list_of(records: &[(char, u8)]) -> String {
    let record = |(name, value): &(char, u8)| {
        format!(
            "{{ name = '{name}', value = {value}, show = function() return '{name}{value}' end }},\n"
        )
    };
    format!(
        "return {{\n{}}}",
        records.iter().map(record).collect::<String>()
    )
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_callback_follows_its_edit_whatever_is_written_around_it(
        around in prop::array::uniform4(prop::collection::vec(select(&DISTRACTIONS[..]), 0..5)),
    ) {
        let [a, b, c, d] = around.map(|it| it.join("\n"));
        let script = |before, value, after| format!("return function(on)\n{before}\non('hit', function() return {value} end)\n{after}\nend");
        let (old, new) = (script(a, 1, b), script(c, 2, d));
        let mut game = Game::new(&[("m", &old)]);
        game.run("m(function(_, f) stored = f end)");
        game.edit("m", &old, &new);
        prop_assert_eq!(game.eval("stored()"), "2");
    }

    #[test]
    fn records_keep_their_own_state_and_code_through_any_edits(
        versions in prop::collection::vec(records(), 2..6),
        game_adds: bool,
    ) {
        let mut game = Game::new(&[("m", &list_of(&versions[0]))]);
        game.run(if game_adds { "first = {} table.insert(m, {})" } else { "first = {}" });
        for [old, new] in versions.array_windows() {
            game.run("for _, it in ipairs(m) do if it.name then first[it.name] = first[it.name] or { it, it.show } end end");
            game.edit("m", &list_of(old), &list_of(new));
            let shown = game.run(
                "local shown = ''
                for _, it in ipairs(m) do
                    local known = first[it.name] or { it, it.show }
                    assert(known[1] == it)
                    shown = it.name and shown .. it.name .. it.value .. known[2]() or shown
                end
                return #m, shown",
            );
            let expected: String = new.iter().map(|(name, value)| format!("{name}{value}").repeat(2)).collect();
            prop_assert_eq!(shown, format!("{} {expected}", new.len() + usize::from(game_adds)));
        }
    }
}
