//! Scripts on entities: making their tables, calling them, and ending them with their entity.

use crate::physics::{Contact, Phase};
use crate::{Entity, World};
use hotwick_assets::Properties;
use hotwick_bind::{Out, Result, Shared, bail};
use hotwick_script::{Host, ScriptError, Tasks};
use mlua::{Function, IntoLuaMulti, Lua, LuaSerdeExt, LuaString, Table, Value};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

pub(crate) struct Behaviours {
    pub require: Option<Function>,
    pub errors: Vec<ScriptError>,
    /// The two values of `roster.lua`, and the roster's `ended`.
    roster: Table,
    call_all: Function,
    ended: Table,
    unstarted: VecDeque<Rc<Behaviour>>,
    /// What data files ask for, kept until the world is free and Lua can run.
    declared: VecDeque<Declared>,
    metatables: FxHashMap<String, Table>,
}

pub(crate) struct Behaviour {
    pub module: String,
    /// The behaviour's `self`.
    pub table: Table,
    removed: Cell<bool>,
    started: Cell<bool>,
}

struct Declared {
    entity: Entity,
    module: String,
    /// The fields to set, or `None` to remove the behaviour.
    properties: Option<Properties>,
}

/// A world that is not borrowed, and so can run scripts.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub lua: &'a Lua,
    pub world: &'a Shared<World>,
    pub tasks: &'a Shared<Tasks>,
}

impl Behaviours {
    pub fn new(lua: &Lua) -> Result<Behaviours> {
        let chunk = lua
            .load(include_str!("roster.lua"))
            .set_name("=hotwick/roster");
        let (roster, call_all): (Table, _) = chunk.call(())?;
        Ok(Behaviours {
            require: None,
            errors: Vec::new(),
            ended: roster.get("ended")?,
            roster,
            call_all,
            unstarted: VecDeque::new(),
            declared: VecDeque::new(),
            metatables: FxHashMap::default(),
        })
    }

    /// It gets no further call.
    pub fn retire(&self, behaviour: &Behaviour) -> Result<()> {
        if !behaviour.removed.replace(true) {
            self.ended.raw_set(&behaviour.table, true)?;
        }
        Ok(())
    }

    /// Notes how an entity's behaviours differ between two versions of its data.
    pub fn declare(
        &mut self,
        entity: Entity,
        old: &BTreeMap<String, Properties>,
        new: &BTreeMap<String, Properties>,
    ) {
        for module in old
            .keys()
            .filter(|it| !new.contains_key(*it))
            .chain(new.keys())
        {
            let mut properties = new.get(module).cloned();
            if let (Some(old), Some(new)) = (old.get(module), &mut properties) {
                for (key, value) in old {
                    if new.entry(key).or_insert(serde_json::Value::Null) == value {
                        new.remove(key);
                    }
                }
            }
            self.declared.push_back(Declared {
                entity,
                module: module.clone(),
                properties,
            });
        }
    }
}

impl Stage<'_> {
    /// Makes the behaviours that newly spawned or changed entities have declared.
    pub fn attach_declared(self) -> Result<()> {
        let mut result = Ok(());
        while let Some(declared) = { self.world.borrow_mut().behaviours.declared.pop_front() } {
            if self.world.borrow().tree.is_alive(declared.entity) {
                result = result.and(self.apply(declared));
            }
        }
        result
    }

    /// An entity's behaviour from this module, made if it has none yet.
    pub fn attach(self, entity: Entity, module: &str) -> Result<Table> {
        if let Some(existing) = self.find(entity, module)? {
            return Ok(existing.table.clone());
        }
        let table = self.lua.create_table()?;
        table.raw_set("entity", entity.into_value(self.lua)?)?;
        table.set_metatable(Some(self.metatable(module)?))?;
        let behaviour = Rc::new(Behaviour {
            module: module.to_owned(),
            table: table.clone(),
            removed: Cell::new(false),
            started: Cell::new(false),
        });
        let world = &mut *self.world.borrow_mut();
        world
            .tree
            .node_mut(entity)?
            .details
            .behaviours
            .push(behaviour.clone());
        world.behaviours.unstarted.push_back(behaviour);
        Ok(table)
    }

    pub fn find(self, entity: Entity, module: &str) -> Result<Option<Rc<Behaviour>>> {
        let world = self.world.borrow();
        let mut behaviours = world.tree.node(entity)?.details.behaviours.iter();
        Ok(behaviours.find(|it| it.module == module).cloned())
    }

    /// Calls `start` on the behaviours that have not had it.
    pub fn start_new(self) {
        while let Some(behaviour) = { self.world.borrow_mut().behaviours.unstarted.pop_front() } {
            let enrolled = self
                .world
                .borrow()
                .behaviours
                .roster
                .raw_push(&behaviour.table);
            self.report(enrolled);
            self.start(&behaviour);
        }
    }

    pub fn call_all(self, method: &str, seconds: f64) {
        self.start_new();
        let (roster, call_all) = {
            let behaviours = &self.world.borrow().behaviours;
            (behaviours.roster.clone(), behaviours.call_all.clone())
        };
        let errors = match call_all.call::<Option<Vec<LuaString>>>((roster, method, seconds)) {
            Ok(errors) => errors
                .iter()
                .flatten()
                .map(|it| ScriptError::new(&it.to_string_lossy()))
                .collect(),
            Err(error) => vec![error.into()],
        };
        self.world.borrow_mut().behaviours.errors.extend(errors);
    }

    /// Calls a method of each of an entity's behaviours.
    pub fn send(self, entity: Entity, method: &str, arguments: impl IntoLuaMulti + Clone) {
        let behaviours = self
            .world
            .borrow()
            .tree
            .node(entity)
            .map(|it| it.details.behaviours.clone());
        for behaviour in behaviours.unwrap_or_default() {
            self.start(&behaviour);
            self.call(&behaviour, method, arguments.clone());
        }
    }

    /// Tells the collider's entity, and the entity whose body carries it.
    pub fn report_contact(
        self,
        Contact {
            entity,
            touch,
            phase,
        }: Contact,
    ) {
        let method = match (touch.trigger, phase) {
            (false, Phase::Enter) => "on_collision_enter",
            (false, Phase::Stay) => "on_collision_stay",
            (false, Phase::Exit) => "on_collision_exit",
            (true, Phase::Enter) => "on_trigger_enter",
            (true, Phase::Stay) => "on_trigger_stay",
            (true, Phase::Exit) => "on_trigger_exit",
        };
        let carrier = self
            .world
            .borrow()
            .physics
            .carrier(entity)
            .filter(|it| *it != entity);
        for receiver in std::iter::once(entity).chain(carrier) {
            if self.world.borrow().tree.is_alive(touch.other) {
                self.send(receiver, method, Value::from(touch.other.into_plain()));
            }
        }
    }

    /// Ends an entity and its descendants. Each is still whole during its own `on_destroy`, its tasks'
    /// clean-up, and the exit callbacks of what it was touching.
    pub fn destroy(self, entity: Entity) -> Result<()> {
        let mut all_told = false;
        // A callback may add children, which must be told too.
        while !std::mem::replace(&mut all_told, true) {
            let family = self.world.borrow().tree.family(entity);
            for member in family.into_iter().rev() {
                all_told &= !self.announce_end(member);
            }
        }
        let world = &mut *self.world.borrow_mut();
        if world.tree.is_alive(entity) {
            world.remove(entity)
        } else {
            Ok(())
        }
    }

    pub fn report<E: Into<ScriptError>>(self, result: Result<(), E>) {
        self.world
            .borrow_mut()
            .behaviours
            .errors
            .extend(result.err().map(Into::into));
    }

    /// Whether this is the first that the entity has heard of it.
    fn announce_end(self, entity: Entity) -> bool {
        let (behaviours, token, contacts) = {
            let world = &mut *self.world.borrow_mut();
            let Some(node) = world
                .tree
                .node_mut(entity)
                .ok()
                .filter(|it| !it.details.dying)
            else {
                return false;
            };
            let details = &mut node.details;
            details.dying = true;
            (
                details.behaviours.clone(),
                details.tasks.clone(),
                world.physics.part(entity),
            )
        };
        token.inspect(|token| token.cancel(self.tasks, self.lua));
        behaviours.iter().for_each(|it| self.end(it));
        contacts.into_iter().for_each(|it| self.report_contact(it));
        true
    }

    fn apply(
        self,
        Declared {
            entity,
            module,
            properties,
        }: Declared,
    ) -> Result<()> {
        let Some(properties) = properties else {
            self.find(entity, &module)?.inspect(|it| self.end(it));
            let world = &mut *self.world.borrow_mut();
            world
                .tree
                .node_mut(entity)?
                .details
                .behaviours
                .retain(|it| it.module != module);
            return Ok(());
        };
        let table = self.attach(entity, &module)?;
        let plain = mlua::serde::SerializeOptions::new()
            .set_array_metatable(false)
            .serialize_unit_to_null(false);
        for (key, value) in properties {
            table.raw_set(key, self.lua.to_value_with(&value, plain)?)?;
        }
        Ok(())
    }

    fn metatable(self, module: &str) -> Result<Table> {
        if let Some(metatable) = self.world.borrow().behaviours.metatables.get(module) {
            return Ok(metatable.clone());
        }
        let require = self.world.borrow().behaviours.require.clone();
        let Some(Value::Table(methods)) = require.map(|it| it.call(module)).transpose()? else {
            bail!("behaviour {module:?} must end with `return` and its table");
        };
        let metatable = self.lua.create_table_from([("__index", methods)])?;
        self.world
            .borrow_mut()
            .behaviours
            .metatables
            .insert(module.to_owned(), metatable.clone());
        Ok(metatable)
    }

    fn start(self, behaviour: &Behaviour) {
        if !behaviour.started.replace(true) {
            self.call(behaviour, "start", ());
        }
    }

    fn end(self, behaviour: &Behaviour) {
        if behaviour.started.get() {
            self.call(behaviour, "on_destroy", ());
        }
        let retired = self.world.borrow().behaviours.retire(behaviour);
        self.report(retired);
    }

    fn call(self, behaviour: &Behaviour, method: &str, arguments: impl IntoLuaMulti) {
        if !behaviour.removed.get()
            && let Ok(Value::Function(method)) = behaviour.table.get(method)
            && let Err(error) = Host::call::<()>(&method, (&behaviour.table, arguments))
        {
            self.report(Err(error));
        }
    }
}
