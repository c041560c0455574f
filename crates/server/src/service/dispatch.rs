//! Gives a message to the coroutine that waits for it or to a new one, and then runs whatever that
//! has woken or forked, in skynet's order.

use super::Service;
use super::tasks::{Awaited, TaskId, Wait};
use crate::actor::{Address, Header, Request, kind};
use crate::lua::{Resumed, Stack, Thread, Word};
use crate::native::{seri, trace};
use crate::node::node;
use crate::payload::View;
use cpu_time::ThreadTime;
use hotwick_bind::{Result, bail};

/// Why a task's wait has ended.
#[derive(Clone, Copy)]
pub enum Wake {
    Answered(View),
    /// With the cause, as text.
    Failed(View),
    Woken,
}

impl Service {
    pub fn dispatch(&self, stack: Stack, header: Header, bytes: View) {
        let (top, request) = (stack.top(), header.request);
        let result = match header.kind {
            kind::RESPONSE => self.take_answer(stack, request, Wake::Answered(bytes)),
            kind::ERROR if request.session == 0 => {
                self.give_up_on(stack, request.source);
                Ok(())
            }
            kind::ERROR => self.take_answer(stack, request, Wake::Failed(bytes)),
            _ => self.take_request(stack, header, bytes),
        };
        if let Err(error) = result {
            let is_request = !matches!(header.kind, kind::RESPONSE | kind::ERROR);
            self.report_error(Some(request).filter(|_| is_request), &error.to_string());
        }
        stack.set_top(top);
        while !self.is_exiting.get()
            && let Some(task) = self.next_ready(stack)
        {
            self.resume(stack, task, Wake::Woken);
        }
    }

    /// Pops a function and its arguments into a task that has not begun.
    pub fn new_task(&self, stack: Stack, arguments: i32) -> Result<TaskId> {
        let spare = self.tasks.borrow_mut().take_spare();
        let id = spare.unwrap_or_else(|| {
            let (thread, kept) = (Thread::new(stack), stack.keep());
            self.tasks.borrow_mut().add(thread, kept)
        });
        let thread = self.tasks.borrow()[id].thread;
        stack.move_to(thread.stack(), arguments + 1).map(|()| id)
    }

    /// Ends a task that is not running, and fails the request that it owes.
    pub fn discard(&self, stack: Stack, id: TaskId, cause: &str) {
        let (thread, owed) = {
            let tasks = &mut *self.tasks.borrow_mut();
            if !tasks.is_live(id) || std::mem::replace(&mut tasks[id].is_running, true) {
                return;
            }
            tasks.stop_waiting(id);
            tasks.forks.retain(|it| *it != id);
            (tasks[id].thread, tasks[id].owed.take())
        };
        owed.inspect(|request| node().fail(self.address(), *request, cause));
        thread.close(stack);
        let kept = self.tasks.borrow_mut().remove(id, false);
        kept.inspect(|it| stack.release(*it));
    }

    /// Fails every call to a service that is known to be gone.
    pub fn give_up_on(&self, stack: Stack, callee: Address) {
        let mut sessions: Vec<_> = {
            let tasks = &mut *self.tasks.borrow_mut();
            tasks.deferred.retain(|_, request| request.source != callee);
            let calls = tasks
                .waits
                .iter()
                .filter(|it| it.1.on == Awaited::Call(callee));
            calls.map(|it| *it.0).collect()
        };
        sessions.sort_unstable();
        for session in sessions {
            let request = Request {
                session,
                ..Request::default()
            };
            let _ = self.take_answer(
                stack,
                request,
                Wake::Failed(View::of(b"the service is down")),
            );
        }
    }

    pub(super) fn report_error(&self, request: Option<Request>, error: &str) {
        let Request {
            source, session, ..
        } = self.request.get();
        let (from, to) = (source.0, self.address());
        self.log(format_args!(
            "lua call [{from:x} to {to} : {session}] error : {error}"
        ));
        let cause = error.lines().next().unwrap_or_default();
        request.inspect(|request| node().fail(to, *request, cause));
    }

    fn take_answer(&self, stack: Stack, request: Request, wake: Wake) -> Result<()> {
        let wait = {
            let waits = &mut self.tasks.borrow_mut().waits;
            let is_call = |it: &Wait| matches!(it.on, Awaited::Call(_));
            // A gate's sessions are its clients' sockets, and an error about one is not about a timer.
            if matches!(wake, Wake::Failed(_)) && !waits.get(&request.session).is_some_and(is_call)
            {
                return Ok(());
            }
            waits.remove(&request.session)
        };
        match (wait.map(|it| it.task), wake) {
            (Some(Some(task)), _) => {
                self.tasks.borrow_mut()[task].waiting = 0;
                self.resume(stack, task, wake);
            }
            (None, Wake::Answered(bytes)) => {
                if !self.push_hook(stack, c"unknown_response") {
                    bail!(
                        "Unknown session : {} from {}",
                        request.session,
                        request.source
                    );
                }
                call_hook(stack, request, bytes, None)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn take_request(
        &self,
        stack: Stack,
        Header { kind, request }: Header,
        bytes: View,
    ) -> Result<()> {
        stack.push(self.protocols);
        let protocol = stack.top() + 1;
        if !stack.item(-1, kind.into()) || !stack.word_field(protocol, Word::Dispatch) {
            return self.take_unexpected(stack, kind, request, bytes);
        }
        let function = stack.top();
        stack.push(request.session);
        stack.push(request.source);
        stack.word_field(protocol, Word::Unpack);
        seri::unpack_with(stack, bytes)?;
        let task = self.new_task(stack, stack.top() - function)?;
        let traced = trace::of_request(self, stack, protocol, request.source);
        {
            let task = &mut self.tasks.borrow_mut()[task];
            (task.owed, task.source, task.trace) = (Some(request), Some(request.source), traced);
        }
        self.resume(stack, task, Wake::Woken);
        Ok(())
    }

    fn take_unexpected(&self, stack: Stack, kind: u8, request: Request, bytes: View) -> Result<()> {
        if kind == kind::TRACE {
            let tag = String::from_utf8_lossy(bytes.bytes()).into();
            self.tasks.borrow_mut().traced.insert(request.source, tag);
            return Ok(());
        } else if request.session != 0 || !self.push_hook(stack, c"unknown_request") {
            bail!(
                "{} has no skynet.dispatch for messages of type {kind}",
                self.actor.command
            );
        }
        call_hook(stack, request, bytes, Some(kind))
    }

    /// Those that were woken come before those that were forked.
    fn next_ready(&self, stack: Stack) -> Option<TaskId> {
        while let Some(place) = { self.tasks.borrow_mut().woken.next() } {
            stack.push(self.sleeping);
            stack.push(self.woken);
            stack.item(-1, place + 1);
            stack.push_nil();
            stack.store_item(-3, place + 1);
            let session = stack.lookup(-3).then(|| stack.integer(-1).unwrap_or(0));
            stack.pop(3);
            let tasks = &mut *self.tasks.borrow_mut();
            if tasks.woken.is_empty() {
                tasks.woken = 0..0;
            }
            if let Some(task) = session.and_then(|it| tasks.waits.get(&(it as i32))?.task) {
                tasks.stop_waiting(task);
                return Some(task);
            }
        }
        self.tasks.borrow_mut().forks.pop_front()
    }

    fn resume(&self, stack: Stack, id: TaskId, wake: Wake) {
        let (thread, outer) = {
            let tasks = &mut *self.tasks.borrow_mut();
            let task = &mut tasks[id];
            if std::mem::replace(&mut task.is_running, true) {
                return;
            } else if let Some((_, resumed_at)) = &mut task.profile {
                *resumed_at = ThreadTime::now().as_duration();
            }
            (task.thread, tasks.running.replace(id))
        };
        self.wake.set(wake);
        let resumed = thread.resume(stack);
        let is_waiting = {
            let tasks = &mut *self.tasks.borrow_mut();
            tasks.running = outer;
            let task = &mut tasks[id];
            task.is_running = false;
            if let Some((total, resumed_at)) = &mut task.profile {
                *total += ThreadTime::now().as_duration().saturating_sub(*resumed_at);
            }
            task.waiting != 0
        };
        let error = match resumed {
            Resumed::Returned => return self.finish(stack, id),
            _ if self.is_exiting.get() => return,
            Resumed::Yielded if is_waiting => return,
            Resumed::Yielded => {
                let cause =
                    "only skynet may yield its own coroutines; make others with skynet.coroutine";
                stack.traceback(thread.stack(), cause, 0)
            }
            Resumed::Failed(error) => error,
        };
        self.report_error(None, &error);
        self.discard(stack, id, error.lines().next().unwrap_or_default());
    }

    fn finish(&self, stack: Stack, id: TaskId) {
        let (owed, traced, kept) = {
            let tasks = &mut *self.tasks.borrow_mut();
            tasks.stop_waiting(id);
            (
                tasks[id].owed,
                tasks[id].trace.take(),
                tasks.remove(id, true),
            )
        };
        kept.inspect(|it| stack.release(*it));
        traced.inspect(|tag| trace::log(self, tag, "end"));
        if let Some(request) = owed.filter(|it| it.awaited) {
            let Request {
                source, session, ..
            } = request;
            self.log(format_args!(
                "Maybe forgot response session {session} from {source}"
            ));
            let cause = format!("{} returned without skynet.ret", self.actor.command);
            node().fail(self.address(), request, &cause);
        }
    }
}

fn call_hook(stack: Stack, request: Request, bytes: View, kind: Option<u8>) -> Result<()> {
    stack.push(request.session);
    stack.push(request.source);
    stack.push_view(bytes);
    stack.push(kind.map(i64::from));
    stack.call_traced(5)
}
