//! Time, and coroutines that wait: forking, sleeping and waking.

use super::{messages, seri, trace};
use crate::lua::{Index, Native, Pushed, Stack, Suspend, Value, native};
use crate::node::node;
use crate::service::Wake;
use crate::service::tasks::{Awaited, TaskId};
use cpu_time::ThreadTime;
use hotwick_bind::{Result, bail};
use std::ffi::CStr;
use std::time::Duration;

pub const FUNCTIONS: &[(&CStr, Native)] = &[
    (c"fork", native(fork)),
    (c"timeout", native(timeout)),
    (c"sleep", native(sleep)),
    (c"wait", native(wait)),
    (c"wakeup", native(wakeup)),
    (c"exit", native(exit)),
    (c"newservice", native(new_service)),
    (
        c"genid",
        native(|stack| Ok(stack.service().tasks.borrow_mut().new_session())),
    ),
    (c"now", native(|_| Ok(node().clock.hundredths() as i64))),
    (c"hpc", native(|_| Ok(node().clock.nanoseconds() as i64))),
    (c"starttime", native(|_| Ok(node().clock.start_time as i64))),
    (c"getenv", native(|stack| Ok(node().getenv(stack.text(1)?)))),
];

pub fn open_profile(stack: Stack) -> Result<()> {
    stack.new_module(&[
        (c"start", native(start_profile)),
        (c"stop", native(stop_profile)),
    ]);
    Ok(())
}

/// The running task, if it can wait here.
pub fn waiter(stack: Stack) -> Result<TaskId> {
    match stack.service().tasks.borrow().running {
        Some(task) if stack.can_yield() => Ok(task),
        Some(_) => bail!("attempt to yield across a C-call boundary"),
        None => bail!("a service cannot wait before it has started; move this into skynet.start"),
    }
}

/// `(function, ...)`: its coroutine.
fn fork(stack: Stack) -> Result<Pushed> {
    let task = task_of(stack, 1)?;
    stack.service().tasks.borrow_mut().forks.push_back(task);
    Ok(Pushed(1))
}

/// `(hundredths, function)`: its coroutine.
fn timeout(stack: Stack) -> Result<Pushed> {
    let delay = stack.integer(1)?;
    stack.set_top(2);
    let task = task_of(stack, 2)?;
    begin_wait(stack, task, Some(delay));
    Ok(Pushed(1))
}

/// Replaces a function and all above it by the coroutine of a new task.
fn task_of(stack: Stack, function: Index) -> Result<TaskId> {
    if stack.is_nil(function) {
        return Err(stack.expected(function, "a function"));
    }
    let service = stack.service();
    let task = service.new_task(stack, stack.top() - function)?;
    stack.push(service.tasks.borrow()[task].kept);
    Ok(task)
}

/// `(hundredths[, token])`: "BREAK" if it was woken early.
fn sleep(stack: Stack) -> Result<Suspend> {
    let delay = stack.integer(1)?;
    stack.set_top(2);
    stack.replace(1);
    sleep_on_token(stack, Some(delay))?;
    Ok(Suspend::then(|stack| {
        forget_token(stack)?;
        stack.push(c"BREAK");
        Ok(Pushed(
            matches!(stack.service().wake.get(), Wake::Woken).into(),
        ))
    }))
}

/// `([token])`
fn wait(stack: Stack) -> Result<Suspend> {
    sleep_on_token(stack, None)?;
    Ok(Suspend::then(forget_token))
}

/// The token is the first argument, or else the calling coroutine.
fn sleep_on_token(stack: Stack, delay: Option<i64>) -> Result<()> {
    let (service, task) = (stack.service(), waiter(stack)?);
    stack.set_top(1);
    if !stack.is_true(1) {
        stack.push_own_thread();
        stack.replace(1);
    }
    if has_sleeper(stack) {
        bail!("token duplicative: another coroutine is waiting on it");
    }
    trace::note(stack, "sleep");
    stack.push_copy(1);
    stack.push(begin_wait(stack, task, delay));
    stack
        .store(2)
        .inspect_err(|_| service.tasks.borrow_mut().stop_waiting(task))
}

/// Whether a task sleeps on the token at 1. Leaves the table of tokens at 2.
fn has_sleeper(stack: Stack) -> bool {
    let service = stack.service();
    stack.push(service.sleeping);
    stack.push_copy(1);
    let session = stack
        .lookup(2)
        .then(|| stack.integer(-1).unwrap_or(0) as i32);
    stack.pop(1);
    session.is_some_and(|it| {
        service
            .tasks
            .borrow()
            .waits
            .get(&it)
            .is_some_and(|it| it.task.is_some())
    })
}

fn forget_token(stack: Stack) -> Result<()> {
    trace::note(stack, "resume");
    stack.push_copy(1);
    stack.push_nil();
    stack.store(2)
}

fn begin_wait(stack: Stack, task: TaskId, delay: Option<i64>) -> i32 {
    let service = stack.service();
    let tasks = &mut *service.tasks.borrow_mut();
    let session = tasks.new_session();
    tasks.wait(
        task,
        session,
        delay.map_or(Awaited::Wakeup, |_| Awaited::Timer),
    );
    delay.inspect(|delay| node().clock.set_timer(service.address(), session, *delay));
    session
}

/// `(token)`: true if a coroutine waits on it, which goes on once the running one waits or ends.
fn wakeup(stack: Stack) -> Result<Pushed> {
    let service = stack.service();
    stack.set_top(1);
    if !has_sleeper(stack) {
        return Ok(Pushed(0));
    }
    service.tasks.borrow_mut().woken.end += 1;
    let place = service.tasks.borrow().woken.end;
    stack.push(service.woken);
    stack.push_copy(1);
    stack.store_item(-2, place);
    stack.push(true);
    Ok(Pushed(1))
}

fn exit(stack: Stack) -> Result<Suspend> {
    stack.service().exit();
    if !stack.can_yield() {
        bail!("the service has exited");
    }
    Ok(Suspend::then(|_| Ok(())))
}

/// `(name, ...)`: its address, once its `start` has returned.
fn new_service(stack: Stack) -> Result<Suspend> {
    let mut command = String::from("snlua");
    // Callers pass on optional arguments, so a nil ends the list.
    for index in (1..=stack.top().max(1)).take_while(|it| *it == 1 || !stack.is_nil(*it)) {
        command = command + " " + stack.text(index)?;
    }
    messages::request(stack, |request| {
        node()
            .launch(&command, Some(request))
            .map_err(hotwick_bind::Error::new)
    })?;
    Ok(Suspend::then(|stack| {
        let count = seri::unpack(stack, messages::answered(stack)?.bytes())?;
        Ok(Pushed(count))
    }))
}

/// `([coroutine])`: counts the processor time that it takes from now on.
fn start_profile(stack: Stack) -> Result<()> {
    let task = profiled(stack)?;
    let began = (Duration::ZERO, ThreadTime::now().as_duration());
    if stack.service().tasks.borrow_mut()[task]
        .profile
        .replace(began)
        .is_some()
    {
        bail!("this coroutine is being profiled already");
    }
    Ok(())
}

/// `([coroutine])`: the seconds that it has taken.
fn stop_profile(stack: Stack) -> Result<f64> {
    let task = profiled(stack)?;
    let task = &mut stack.service().tasks.borrow_mut()[task];
    let Some((mut total, resumed_at)) = task.profile.take() else {
        bail!("call profile.start() before profile.stop()");
    };
    if task.is_running {
        total += ThreadTime::now().as_duration().saturating_sub(resumed_at);
    }
    Ok(total.as_secs_f64())
}

fn profiled(stack: Stack) -> Result<TaskId> {
    let tasks = stack.service().tasks.borrow();
    let task = match stack.get(1) {
        Value::Thread => tasks.of_thread(stack.identity(1)),
        _ => tasks.running,
    };
    task.ok_or_else(|| hotwick_bind::Error::new("only skynet's own coroutines can be profiled"))
}
