//! The frame loop with no window. It needs a graphics driver only to take a picture or timings.

use super::Stopwatch;
use crate::picture::Painter;
use crate::session::Session;
use crate::{Error, Summary};
use hotwick_render::Gpu;
use hotwick_world::STEP;
use std::time::Instant;

pub fn run(mut session: Session) -> Result<Summary, Error> {
    let open = || Ok::<_, Error>(Painter::new(Gpu::without_window()?));
    let painter = session.options.timings.then(open).transpose()?;
    let mut drawing = painter.map(|it| (it.gpu.image(session.view().size.as_uvec2().into()), it));
    let mut stopwatch = Stopwatch::default();
    let mut due = Instant::now();
    while !session.is_over() {
        match &mut drawing {
            Some((target, painter)) => {
                stopwatch.frame(&mut session, 1, painter, target)?;
                painter.gpu.finish()?;
            }
            None => session.frame()?,
        }
        if session.length().is_none() {
            let now = Instant::now();
            due = (due + STEP).max(now);
            std::thread::sleep(due - now);
        }
    }
    session.finish(
        || drawing.map_or_else(open, |it| Ok(it.1)),
        stopwatch.timings(),
    )
}
