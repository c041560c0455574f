use crate::Game;

#[test]
fn tasks_start_at_once_and_wake_in_order() {
    let game = Game::new(&[]);
    game.run(
        "for _, s in ipairs { 2, 1, 1.5 } do task.spawn(function(n) print('start') task.wait(n) print(n) end, s) end
        task.spawn(function() while true do task.wait() ticks = (ticks or 0) + 1 end end)",
    );
    assert_eq!(game.take_printed(), "start start start");
    game.advance(0.9);
    assert_eq!(game.take_printed(), "");
    game.advance(1.1);
    assert_eq!(game.take_printed(), "1 1.5 2");
    assert_eq!(game.eval("ticks, task.now()"), "2 2");
}

#[test]
fn join_gives_results_errors_and_cancellation() {
    let game = Game::new(&[]);
    game.run(
        "good = task.spawn(function() task.wait(1) return 'a', 2 end)
        bad = task.spawn(function() task.wait(2) error({ code = 9 }) end)
        slow = task.spawn(function() task.wait(99) end)
        task.spawn(function() print(good:join()) print(select(2, bad:join()).code) print(slow:join()) end)",
    );
    game.advance(1.0);
    game.advance(1.0);
    game.run("slow:cancel() print(good.done, good:join())");
    assert_eq!(
        game.take_printed(),
        "true a 2 9 false cancelled true true a 2"
    );
    assert_eq!(game.host.tasks.borrow_mut().take_errors(), []);
}

#[test]
fn cancelling_stops_at_the_wait_cleans_up_and_reaches_children() {
    let game = Game::new(&[]);
    game.run(
        "token = task.token()
        token:spawn(function()
            task.defer(function() print('second') end)
            task.defer(function() print('first') end)
            local _ <close> = setmetatable({}, { __close = function() print('closed') end })
            task.spawn(function() -- It ends at once; its own child must still be reached.
                task.spawn(function() task.defer(function() print('grandchild') end) task.wait(1) print('late') end)
            end)
            task.detach(function() task.wait(1) print('detached') end)
            pcall(function() task.spawn(function() task.wait(1) end):join() end)
            print('late')
        end)
        collectgarbage() token:cancel() token:spawn(print, 'late')",
    );
    assert_eq!(game.take_printed(), "grandchild closed first second");
    game.advance(5.0);
    assert_eq!(game.take_printed(), "detached");
    assert_eq!(game.eval("token.cancelled"), "true");
}

#[test]
fn a_task_that_cancels_itself_stops_at_its_next_wait() {
    let game = Game::new(&[]);
    game.run(
        "t = task.spawn(function()
            task.defer(function() print('clean') end)
            task.wait() t:cancel() print('still') task.wait() print('late')
        end)",
    );
    game.advance(1.0);
    game.advance(1.0);
    assert_eq!(game.take_printed(), "still clean");
}

#[test]
fn an_error_is_reported_with_its_place_and_clean_up_still_runs() {
    let game = Game::new(&[]);
    game.run("task.spawn(function()\n task.defer(function() print('clean') end)\n task.wait()\n error('boom') end)");
    game.advance(1.0);
    let errors = game.host.tasks.borrow_mut().take_errors();
    assert_eq!(errors.len(), 1);
    assert!(errors[0].0.starts_with("test.lua:4: boom"), "{errors:?}");
    assert_eq!(game.take_printed(), "clean");
}

#[test]
fn waiting_where_it_cannot_work_is_an_error() {
    let game = Game::new(&[]);
    assert!(
        game.try_run("task.wait(1)")
            .unwrap_err()
            .0
            .contains("only a task can wait")
    );
    game.run(
        "task.spawn(function()
            print(pcall(coroutine.wrap(function() task.wait() end)))
            print(pcall(table.sort, { 2, 1 }, function() task.wait() end))
            task.wait(1) print('woke')
        end)",
    );
    let printed = game.take_printed();
    assert!(
        printed.contains("only a task can wait") && printed.contains("cannot wait inside"),
        "{printed}"
    );
    game.advance(0.5);
    assert_eq!(game.take_printed(), "");
    game.advance(0.5);
    assert_eq!(game.take_printed(), "woke");
}

#[test]
fn long_chains_of_joins_and_of_successors_cost_no_stack() {
    let game = Game::new(&[]);
    game.run(
        "local last = task.spawn(function() task.wait() return 0 end)
        for _ = 1, 20000 do
            last = task.spawn(function(before) return select(2, before:join()) + 1 end, last)
        end
        chain, kept = last, {}
        local function again() task.wait() kept[#kept + 1] = task.spawn(again) end
        first = task.spawn(again)",
    );
    (0..20_000).for_each(|_| game.advance(0.1));
    game.run("first:cancel()");
    game.advance(0.1);
    assert_eq!(game.eval("#kept, chain:join()"), "20000 true 20000");
}

#[test]
fn a_result_that_refers_to_its_task_is_collected() {
    let game = Game::new(&[]);
    game.run(
        "seen = setmetatable({}, { __mode = 'k' })
        for i = 1, 10 do
            local owner = {}
            owner.task, seen[owner] = task.spawn(function() if i > 5 then task.wait() end return owner, nil end), true
            held = owner.task
        end",
    );
    game.advance(1.0);
    game.run(
        "collectgarbage() collectgarbage() left = 0 for _ in pairs(seen) do left = left + 1 end",
    );
    assert_eq!(game.eval("left, select('#', held:join())"), "1 3");
}

#[test]
fn what_clean_up_starts_is_no_child_of_the_task_that_cancelled() {
    let game = Game::new(&[]);
    game.run(
        "local victim = task.spawn(function()
            task.defer(function() task.spawn(function() task.wait(1) print('lived') end) end)
            task.wait(9)
        end)
        task.spawn(function() victim:cancel() task.wait(9) end):cancel()",
    );
    game.advance(1.0);
    assert_eq!(game.take_printed(), "lived");
}

#[test]
fn too_many_tasks_are_refused() {
    let error = Game::new(&[]).try_run("while true do task.spawn(task.wait, 1) end");
    assert!(error.unwrap_err().0.contains("at most 200000 tasks"));
}
