//! The API reference, in Markdown.

use super::{join, lua_name, lua_type, one_line};
use crate::{Api, Type};

impl Api {
    pub fn reference(&self) -> String {
        let mut text = String::from(
            "# Lua API\n\n`hotwick api reference` prints this page from the engine's bindings. \
             A `?` marks what may be nil.\n",
        );
        for declaration in &self.declarations {
            text += &format!(
                "\n## {}\n\n{}\n",
                declaration.name,
                one_line(declaration.doc)
            );
            text += "\n| Member | Gives | |\n|---|---|---|\n";
            for (field, settable) in declaration.fields() {
                let access = if settable { "" } else { " Read-only." };
                let doc = format!("{}{access}", field.doc);
                text += &row(&format!(".{}", field.name), &field.results, &doc);
            }
            for (function, parameters) in declaration.functions() {
                let typed = |it: &(&str, Type)| match lua_name(it) {
                    "..." => "...".to_owned(),
                    name => format!("{name}: {}", brief(&it.1)),
                };
                let parameters = join(parameters.iter().map(typed), ", ");
                let separator = if declaration.is_class() { ":" } else { "" };
                let call = format!("{separator}{}({parameters})", function.name);
                text += &row(&call, &function.results, function.doc);
            }
        }
        text
    }
}

fn row(member: &str, results: &[Type], doc: &str) -> String {
    let results = join(results.iter().map(brief), ", ");
    let cells = [format!("`{member}`"), results, one_line(doc)];
    format!(
        "| {} |\n",
        join(cells.iter().map(|it| it.replace('|', "\\|")), " | ")
    )
}

fn brief(of: &Type) -> String {
    const MOST_CHOICES: usize = 5;
    match of {
        Type::Rest => "...".into(),
        Type::Choice(words) if words.len() > MOST_CHOICES => "string".into(),
        _ => lua_type(of).replace("hotwick.", ""),
    }
}
