//! Hot methods and fields allocate nothing, in Lua or in Rust. mlua gives Lua the global allocator.

use hotwick_assets::{Bundle, Content, Hash, Kind};
use hotwick_bind::Api;
use hotwick_script::{Host, Options};
use hotwick_world::Simulation;
use std::sync::Arc;

struct Empty;

impl Content for Empty {
    fn hash(&self, _: &str) -> Option<Hash> {
        Some(Hash::default())
    }

    fn read(&self, _: &str) -> std::io::Result<Vec<u8>> {
        Ok(Bundle {
            kind: Kind::Settings,
            dependencies: Vec::new(),
            payload: br#"{"name":"empty"}"#,
        }
        .encode())
    }
}

#[test]
fn hot_calls_allocate_nothing() {
    let options = Options {
        sources: hotwick_world::scripts_of(Arc::new(Empty)),
        roots: &[],
        write: Box::new(|_| {}),
        time: Box::new(|| 0),
        random_seed: 0,
        saves: Default::default(),
        trusted: false,
    };
    let api = Api::new(hotwick_world::declarations());
    let simulation =
        Simulation::new(hotwick_bind::new_state(), &api, Arc::new(Empty), options).unwrap();
    let script = "local world = require 'hotwick.world'
        local e = world.create { name = 'e', tags = { 'tag' }, sprite = {}, body = {} }
        local batch = world.batch(e, 1)
        collectgarbage('stop')
        return function(garbage)
            for i = 1, 1000 do
                e:set_position(e.x + 1, i) e.angle, e.vx, e.color = e.y, e:position(), '#abc'
                batch:set_position(1, e:velocity())
                assert(world.find('e') == e and e:has_tag('tag') and e.parent == nil and (not garbage or {}))
            end
        end";
    let hot: mlua::Function = Host::call(
        &simulation.host.compile("hot", script.as_bytes()).unwrap(),
        (),
    )
    .unwrap();
    let allocations =
        |garbage| allocation_counter::measure(|| hot.call(garbage).unwrap()).count_total;
    assert!(allocations(true) >= 1000, "the counter does not see Lua");
    assert_eq!(allocations(false), 0);
}
