//! Tasks: coroutines that wait for time or for each other, and can be cancelled.
//!
//! A [`Token`] is a set of unfinished tasks. Each task has a token of its own and is also a member
//! of every token that its parent is, so cancelling one reaches all descendants with no tree to
//! walk, even after the tasks in between have finished.

mod bindings;

use crate::ScriptError;
use hotwick_bind::{Result, Shared, bail};
use mlua::{Function, Lua, MultiValue, Table, Thread, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

pub(crate) use bindings::declarations;

/// The scheduler. Its time is the game's, which only [`Tasks::advance`] moves.
pub struct Tasks {
    now: Duration,
    /// Numbers tasks and waits, so that those due together wake in the order that they began.
    sequence: u64,
    sleeping: BTreeMap<(Duration, u64), Task>,
    /// Each was resumed by the one before it.
    running: Vec<Task>,
    unfinished: BTreeMap<u64, Task>,
    errors: Vec<ScriptError>,
    lua_functions: Rc<LuaFunctions>,
}

#[derive(Clone)]
pub struct Task(Rc<TaskState>);

#[derive(Clone, Default)]
pub struct Token(Rc<TokenState>);

/// Ends one wait of one task, unless that has been cancelled meanwhile.
pub struct Waker(Task);

struct TaskState {
    number: u64,
    thread: Thread,
    token: Token,
    /// Weak, because a token that nothing refers to can never be cancelled.
    member_of: Vec<Weak<TokenState>>,
    wait: Cell<Wait>,
    clean_ups: RefCell<Vec<Function>>,
    joiners: RefCell<Vec<Waker>>,
    /// What `join` gives, once the task has ended.
    outcome: RefCell<Option<MultiValue>>,
}

#[derive(Default)]
struct TokenState {
    cancelled: Cell<bool>,
    members: RefCell<BTreeMap<u64, Task>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Wait {
    Running,
    /// Running, and to be stopped when it next waits.
    Doomed,
    Sleeping(Duration, u64),
    Parked,
    Ended,
}

/// Lua's own, which unlike mlua's pass an error value on unchanged.
struct LuaFunctions {
    resume: Function,
    close: Function,
    traceback: Function,
}

impl Tasks {
    pub(crate) fn new(lua: &Lua) -> Result<Tasks> {
        let function = |library, name| lua.globals().get::<Table>(library)?.get(name);
        Ok(Tasks {
            now: Duration::ZERO,
            sequence: 0,
            sleeping: BTreeMap::new(),
            running: Vec::new(),
            unfinished: BTreeMap::new(),
            errors: Vec::new(),
            lua_functions: Rc::new(LuaFunctions {
                resume: function("coroutine", "resume")?,
                close: function("coroutine", "close")?,
                traceback: function("debug", "traceback")?,
            }),
        })
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// How long until a sleeping task is due.
    pub fn next_due(&self) -> Option<Duration> {
        Some(
            self.sleeping
                .first_key_value()?
                .0
                .0
                .saturating_sub(self.now),
        )
    }

    /// The errors of tasks that nothing was joining, since the last call.
    pub fn take_errors(&mut self) -> Vec<ScriptError> {
        std::mem::take(&mut self.errors)
    }

    /// Moves time on, and runs each task that is then due until it next waits.
    pub fn advance(tasks: &Shared<Tasks>, lua: &Lua, by: Duration) {
        let due = {
            let tasks = &mut *tasks.borrow_mut();
            tasks.now += by;
            let later = tasks.sleeping.split_off(&(tasks.now, u64::MAX));
            std::mem::replace(&mut tasks.sleeping, later)
        };
        for task in due.into_values() {
            Waker(task).wake(tasks, lua, MultiValue::new());
        }
    }

    /// Starts a task that belongs to `owners`, and runs it until it first waits.
    pub fn spawn(
        tasks: &Shared<Tasks>,
        lua: &Lua,
        owners: &[Token],
        body: Function,
        arguments: MultiValue,
    ) -> Result<Task> {
        let token = Token::default();
        let member_of: Vec<_> = owners.iter().chain([&token]).collect();
        let task = Task(Rc::new(TaskState {
            number: tasks.borrow_mut().next_number(),
            thread: lua.create_thread(body)?,
            member_of: member_of.iter().map(|it| Rc::downgrade(&it.0)).collect(),
            token: token.clone(),
            wait: Cell::new(Wait::Parked),
            clean_ups: RefCell::default(),
            joiners: RefCell::default(),
            outcome: RefCell::default(),
        }));
        for owner in member_of {
            owner
                .0
                .members
                .borrow_mut()
                .insert(task.0.number, task.clone());
        }
        tasks
            .borrow_mut()
            .unfinished
            .insert(task.0.number, task.clone());
        match owners.iter().any(Token::is_cancelled) {
            true => token.cancel(tasks, lua),
            false => Waker(task.clone()).wake(tasks, lua, arguments),
        }
        Ok(task)
    }

    /// Makes the calling task wait for the result's [`Waker::wake`]. The binding must then suspend.
    pub fn park(&mut self, lua: &Lua) -> Result<Waker> {
        let task = self.caller(lua)?;
        if task.0.wait.get() == Wait::Running {
            task.0.wait.set(Wait::Parked);
        }
        Ok(Waker(task))
    }

    /// Makes the calling task wait. The binding must then suspend.
    pub fn sleep(&mut self, lua: &Lua, duration: Duration) -> Result<()> {
        let task = self.caller(lua)?;
        self.put_to_sleep(task, duration);
        Ok(())
    }

    fn put_to_sleep(&mut self, task: Task, duration: Duration) {
        if task.0.wait.get() == Wait::Running {
            let key = (self.now.saturating_add(duration), self.next_number());
            task.0.wait.set(Wait::Sleeping(key.0, key.1));
            self.sleeping.insert(key, task);
        }
    }

    fn caller(&self, lua: &Lua) -> Result<Task> {
        let Some(task) = self
            .running
            .last()
            .filter(|it| it.0.thread == lua.current_thread())
        else {
            bail!("only a task can wait; run this code with task.spawn(function() ... end)");
        };
        if !hotwick_bind::raw::can_yield(lua) {
            bail!("a task cannot wait inside a function that the engine or Lua itself calls");
        }
        Ok(task.clone())
    }

    /// The tokens that a child of the running task belongs to.
    fn inherited(&self) -> Vec<Token> {
        let tokens = self
            .running
            .last()
            .into_iter()
            .flat_map(|it| &it.0.member_of);
        tokens.filter_map(Weak::upgrade).map(Token).collect()
    }

    fn next_number(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }
}

/// An unfinished task and its own token refer to each other.
impl Drop for Tasks {
    fn drop(&mut self) {
        for task in self.unfinished.values() {
            task.0.token.0.members.take();
            task.0.joiners.take();
        }
    }
}

impl Waker {
    /// Runs the task, whose waiting call returns `values`, until it next waits.
    pub fn wake(self, tasks: &Shared<Tasks>, lua: &Lua, mut values: MultiValue) {
        let Waker(task) = self;
        // A cancelled parent that is joining its child is not woken by the child's end.
        if task.is_done() || task.0.token.is_cancelled() {
            return;
        }
        task.0.wait.set(Wait::Running);
        let functions = tasks.borrow().lua_functions.clone();
        tasks.borrow_mut().running.push(task.clone());
        values.push_front(Value::Thread(task.0.thread.clone()));
        let resumed = functions.resume.call::<MultiValue>(values);
        tasks.borrow_mut().running.pop();

        let outcome = resumed.unwrap_or_else(|error| failure(lua, error.to_string()));
        let failed = outcome.front() == Some(&Value::Boolean(false));
        if failed && task.0.joiners.borrow().iter().all(|it| it.0.is_done()) {
            let cause = outcome.get(1).and_then(|it| it.to_string().ok());
            let traced = functions.traceback.call::<String>((&task.0.thread, cause));
            let error = traced.map_or_else(ScriptError::from, |it| ScriptError::new(&it));
            tasks.borrow_mut().errors.push(error);
        }
        if failed || task.0.thread.is_finished() {
            task.end(tasks, lua, outcome);
        } else if task.0.wait.get() == Wait::Doomed {
            task.end(tasks, lua, failure(lua, CANCELLED));
        } else {
            // A bare `coroutine.yield()` waits for the next step.
            tasks.borrow_mut().put_to_sleep(task, Duration::ZERO);
        }
    }
}

impl Task {
    pub fn is_done(&self) -> bool {
        self.0.wait.get() == Wait::Ended
    }

    fn end(&self, tasks: &Shared<Tasks>, lua: &Lua, outcome: MultiValue) {
        let state = &self.0;
        let functions = tasks.borrow().lua_functions.clone();
        if let Wait::Sleeping(time, number) = state.wait.replace(Wait::Ended) {
            tasks.borrow_mut().sleeping.remove(&(time, number));
        }
        tasks.borrow_mut().unfinished.remove(&state.number);
        for token in state.member_of.iter().filter_map(Weak::upgrade) {
            token.members.borrow_mut().remove(&state.number);
        }
        *state.outcome.borrow_mut() = Some(outcome.clone());

        let report = |error| tasks.borrow_mut().errors.push(error);
        match functions.close.call::<(bool, Value)>(&state.thread) {
            // Closing a failed coroutine repeats its error.
            Ok((false, error)) if outcome.get(1) != Some(&error) => {
                report(ScriptError::new(&error.to_string().unwrap_or_default()));
            }
            _ => {}
        }
        for clean_up in state.clean_ups.take().into_iter().rev() {
            clean_up
                .call(())
                .unwrap_or_else(|error| report(error.into()));
        }
        for joiner in state.joiners.take() {
            joiner.wake(tasks, lua, outcome.clone());
        }
    }
}

impl Token {
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.get()
    }

    /// Stops the token's tasks, youngest first, so that children clean up before their parents.
    pub fn cancel(&self, tasks: &Shared<Tasks>, lua: &Lua) {
        self.0.cancelled.set(true);
        let members = self.0.members.take();
        for task in members.values() {
            task.0.token.0.cancelled.set(true);
        }
        for task in members.into_values().rev() {
            match task.0.wait.get() {
                Wait::Running => task.0.wait.set(Wait::Doomed),
                Wait::Doomed | Wait::Ended => {}
                _ => task.end(tasks, lua, failure(lua, CANCELLED)),
            }
        }
    }
}

impl PartialEq for Task {
    fn eq(&self, other: &Task) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Token) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

hotwick_bind::object!(Task);
hotwick_bind::object!(Token);

const CANCELLED: &str = "cancelled";

fn failure(lua: &Lua, cause: impl AsRef<str>) -> MultiValue {
    lua.pack_multi((false, cause.as_ref())).unwrap_or_default()
}
