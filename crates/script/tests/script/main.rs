//! The host, driven as the player drives it.

mod reload;
mod sandbox;
mod saves;
mod tasks;

use hotwick_bind::{Api, Shared};
use hotwick_script::{Host, Options, Reloaded, ScriptError, Sources, Tasks};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

struct Game {
    host: Host,
    files: HashMap<String, String>,
    printed: Rc<RefCell<String>>,
    outside: Shared<Outside>,
}

/// What the player would hold: the newest files, and here also the top levels that have run.
struct Outside {
    files: HashMap<String, String>,
    runs: RefCell<Vec<String>>,
}

/// Data files.
#[hotwick_bind::bindings(module = "hotwick.assets")]
mod assets {
    /// A file's text.
    fn read(outside: &super::Outside, id: String) -> String {
        outside.files[&format!("res/{id}")].clone()
    }

    /// Whether there is such a file.
    fn exists(outside: &super::Outside, id: String) -> bool {
        outside.files.contains_key(&format!("res/{id}"))
    }
}

/// Sees what no reload undoes.
#[hotwick_bind::bindings(module = "hotwick.probe")]
mod probe {
    /// Notes that a top level ran.
    fn ran(outside: &super::Outside, module: String) {
        outside.runs.borrow_mut().push(module);
    }
}

impl Game {
    /// Modules by name. The first is required.
    fn new(modules: &[(&str, &str)]) -> Game {
        let printed = Rc::new(RefCell::new(String::new()));
        let sink = printed.clone();
        let files = modules
            .iter()
            .map(|(name, text)| (path(name), text.to_string()))
            .collect();
        let options = Options {
            sources: sources(&files),
            roots: &["scripts/", "common/"],
            write: Box::new(move |text| *sink.borrow_mut() += &String::from_utf8_lossy(text)),
            time: Box::new(|| 86_400),
            random_seed: 7,
            saves: Default::default(),
            trusted: false,
        };
        let mut declarations = hotwick_script::declarations();
        declarations.extend([assets::declaration(), probe::declaration()]);
        let lua = hotwick_bind::new_state();
        let outside = Outside {
            files: files.clone(),
            runs: RefCell::default(),
        };
        let outside = hotwick_bind::provide(&lua, outside);
        let host = Host::new(lua, &Api::new(declarations), options).unwrap();
        let game = Game {
            host,
            files,
            printed,
            outside,
        };
        game.run("task = require 'hotwick.task'");
        if let Some((name, _)) = modules.first() {
            game.run(&format!("m = require '{name}'"));
        }
        game
    }

    fn try_run(&self, code: &str) -> Result<String, ScriptError> {
        let values: mlua::MultiValue =
            Host::call(&self.host.compile("test.lua", code.as_bytes())?, ())?;
        let values: Vec<_> = values.iter().map(|it| it.to_string().unwrap()).collect();
        Ok(values.join(" "))
    }

    /// Runs code and gives its results, separated by spaces.
    #[track_caller]
    fn run(&self, code: &str) -> String {
        self.try_run(code).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    fn eval(&self, expressions: &str) -> String {
        self.run(&format!("return {expressions}"))
    }

    /// Replaces text in modules, and reloads. A failed edit is taken back.
    #[track_caller]
    fn try_edit(&mut self, edits: &[(&str, &str, &str)]) -> Result<Reloaded, ScriptError> {
        let mut files = self.files.clone();
        for (name, from, to) in edits {
            let text = files.entry(path(name)).or_default();
            assert!(text.contains(from), "no {from:?} in {name}");
            *text = text.replacen(from, to, 1);
        }
        self.switch_to(files)
    }

    fn try_delete(&mut self, name: &str) -> Result<Reloaded, ScriptError> {
        let mut files = self.files.clone();
        files.remove(&path(name)).unwrap();
        self.switch_to(files)
    }

    fn switch_to(&mut self, files: HashMap<String, String>) -> Result<Reloaded, ScriptError> {
        self.outside.borrow_mut().files = files.clone();
        let reloaded = self.host.reload(sources(&files))?;
        self.files = files;
        Ok(reloaded)
    }

    #[track_caller]
    fn edit(&mut self, name: &str, from: &str, to: &str) -> Reloaded {
        self.try_edit(&[(name, from, to)])
            .unwrap_or_else(|error| panic!("{error}"))
    }

    fn advance(&self, seconds: f64) {
        Tasks::advance(
            &self.host.tasks,
            &self.host.lua,
            Duration::from_secs_f64(seconds),
        );
    }

    fn take_runs(&self) -> String {
        self.outside.borrow().runs.take().join(" ")
    }

    fn take_printed(&self) -> String {
        self.printed
            .take()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn path(name: &str) -> String {
    match name.contains('/') {
        true => name.to_owned(),
        false => format!("scripts/{name}.lua"),
    }
}

fn sources(files: &HashMap<String, String>) -> Sources {
    let files = files.clone();
    Rc::new(move |path| Ok(files.get(path).map(|text| text.clone().into_bytes())))
}
