//! Definition files for the Lua language server.

use super::{join, lua_name, lua_type, one_line};
use crate::{Api, Declaration, Type};

impl Api {
    /// Each file's path and text, to be put in a folder that `workspace.library` names.
    pub fn annotations(&self) -> Vec<(String, String)> {
        self.declarations.iter().map(file).collect()
    }
}

fn file(declaration: &Declaration) -> (String, String) {
    let name = declaration.name;
    let (path, class, local, separator) = match name.rsplit_once('.') {
        Some((_, last)) => (name.replace('.', "/"), name.to_owned(), last, '.'),
        None => (
            format!("classes/{name}"),
            format!("hotwick.{name}"),
            name,
            ':',
        ),
    };
    let meta = if declaration.is_class() { "_" } else { name };
    let mut text = format!(
        "---@meta {meta}\n\n{}---@class {class}\n",
        comment(declaration.doc)
    );
    for (field, settable) in declaration.fields() {
        let (of, doc) = (lua_type(&field.results[0]), one_line(field.doc));
        let access = if settable { "" } else { " Read-only." };
        text += &format!("---@field {} {of} {doc}{access}\n", field.name);
    }
    text += &format!("local {local} = {{}}\n");
    for (function, parameters) in declaration.functions() {
        text += &format!("\n{}", comment(function.doc));
        for parameter in parameters {
            text += &format!(
                "---@param {} {}\n",
                lua_name(parameter),
                lua_type(&parameter.1)
            );
        }
        for result in &function.results {
            let rest = if *result == Type::Rest { " ..." } else { "" };
            text += &format!("---@return {}{rest}\n", lua_type(result));
        }
        let names = join(parameters.iter().map(lua_name), ", ");
        text += &format!(
            "function {local}{separator}{}({names}) end\n",
            function.name
        );
    }
    if !declaration.is_class() {
        text += &format!("\nreturn {local}\n");
    }
    (format!("{path}.lua"), text)
}

fn comment(doc: &str) -> String {
    doc.lines().map(|line| format!("---{line}\n")).collect()
}
