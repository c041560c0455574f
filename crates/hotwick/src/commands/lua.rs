//! `hotwick lua`.

use crate::output::Output;
use anyhow::{Context, anyhow, bail};
use hotwick_assets::{Bundle, BundleName, Content, Hash, Kind};
use hotwick_bind::mlua::IntoLuaMulti;
use hotwick_bind::{Api, mlua};
use hotwick_script::{Options, ScriptError, Sources, Tasks};
use hotwick_world::{STEP, Simulation};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Instant, SystemTime};
use std::{fs, io};

#[derive(clap::Args)]
pub struct Args {
    /// Give the script this game's resources and modules
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
    /// Give the script all of Lua's `io` and `os`, and so your files and shell
    #[arg(long)]
    trusted: bool,
    /// Seed `math.random`
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<i64>,
    /// The script, and the arguments that it gets as `...` and `arg`
    #[arg(required = true, trailing_var_arg = true, value_names = ["FILE", "ARG"])]
    script: Vec<String>,
}

/// A game with nothing in it.
struct NoGame;

pub fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let (file, arguments) = args.script.split_first().context("name a script")?;
    let source = fs::read(file).with_context(|| format!("cannot read {file}"))?;
    let content: Arc<dyn Content> = match &args.game {
        Some(game) => Arc::new(hotwick_build::build(game, &|_, _| ())?),
        None => Arc::new(NoGame),
    };
    let since_1970 = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let output = *output;
    let options = Options {
        sources: sources(Path::new(file), content.clone()),
        roots: &[BESIDE, "scripts/", "common/"],
        write: Box::new(move |text| output.printed(text)),
        time: Box::new(move || since_1970().as_secs() as i64),
        random_seed: args.seed.unwrap_or(since_1970().as_nanos() as i64),
        saves: Default::default(),
        trusted: args.trusted,
    };
    let api = Api::new(hotwick_world::declarations());
    let simulation = Simulation::new(hotwick_bind::new_state(), &api, content, options)
        .map_err(|it| anyhow!("{it}"))?;
    if !run_to_end(&simulation, file, &source, arguments)? {
        bail!("{file}: it waits for a task that can never end");
    }
    Ok(())
}

const BESIDE: &str = "./";

/// Runs the script as a task, and steps in real time while any task has something to wait for.
/// Gives whether the script ended.
fn run_to_end(
    simulation: &Simulation,
    file: &str,
    source: &[u8],
    arguments: &[String],
) -> Result<bool, ScriptError> {
    let (host, lua) = (&simulation.host, &simulation.host.lua);
    let arg = lua.create_sequence_from(arguments.iter().map(String::as_str))?;
    arg.set(0, file)?;
    host.globals().set("arg", arg)?;
    let arguments =
        mlua::Variadic::from_iter(arguments.iter().map(String::as_str)).into_lua_multi(lua)?;
    let main = Tasks::spawn(
        &host.tasks,
        lua,
        &[],
        host.compile(file, source)?,
        arguments,
    )?;
    let mut due = Instant::now();
    loop {
        if let Some(error) = simulation.take_errors().into_iter().next() {
            return Err(error);
        }
        let loads = simulation.world.borrow_mut().resources.take_new_loads();
        if loads.is_empty() && host.tasks.borrow().next_due().is_none() {
            return Ok(main.is_done());
        }
        due += STEP;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        loads
            .into_iter()
            .for_each(|(number, load)| simulation.finish_load(number, load.run()));
        simulation.step();
    }
}

/// `require` turns dots into slashes, so a module's name cannot lead out of the script's folder.
fn sources(script: &Path, content: Arc<dyn Content>) -> Sources {
    let (folder, game) = (
        script.with_file_name(""),
        hotwick_world::scripts_of(content),
    );
    Rc::new(move |path| {
        match path
            .starts_with(BESIDE)
            .then(|| fs::read(folder.join(path)))
        {
            Some(Ok(source)) => Ok(Some(source)),
            Some(Err(error))
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(None)
            }
            Some(Err(error)) => Err(error),
            None => game(path),
        }
    })
}

impl Content for NoGame {
    fn hash(&self, name: &str) -> Option<Hash> {
        (name == BundleName::SETTINGS).then(Hash::default)
    }

    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Ok(Bundle {
            kind: Kind::Settings,
            dependencies: Vec::new(),
            payload: br#"{"name":"lua"}"#,
        }
        .encode())
    }
}
