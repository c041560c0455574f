//! C# declarations. Each member is `extern`, and its attribute names the binding behind it.

use super::{join, one_line};
use crate::{Api, Declaration, Type};

impl Api {
    pub fn csharp(&self) -> String {
        let classes: String = self.declarations.iter().map(class).collect();
        format!(
            "{}\nnamespace Hotwick\n{{{classes}}}\n",
            include_str!("Binding.cs")
        )
    }
}

fn class(declaration: &Declaration) -> String {
    let (head, modifier) = match declaration.name.rsplit_once('.') {
        Some((_, module)) => (format!("static class {}Module", pascal(module)), "static "),
        None => (format!("sealed class {}", declaration.name), ""),
    };
    let mut members = Vec::new();
    for (field, settable) in declaration.fields() {
        let access = if settable { "get; set;" } else { "get;" };
        let (of, name) = (csharp_type(&field.results[0]), pascal(field.name));
        members.push((field, format!("{of} {name} {{ {access} }}")));
    }
    for (function, parameters) in declaration.functions() {
        // C# allows defaults only at the end, and Lua's further results become `out` parameters.
        let (result, outs) = match function.results.as_slice() {
            [] => ("void".to_owned(), [].as_slice()),
            [only] => (csharp_type(only), [].as_slice()),
            several => ("void".to_owned(), several),
        };
        let optional = |(_, of): &&(_, Type)| matches!(of, Type::Optional(_) | Type::Rest);
        let required = parameters.len() - parameters.iter().rev().take_while(optional).count();
        let mut list: Vec<_> = (0..)
            .zip(parameters)
            .map(|(at, it)| parameter(it, at >= required))
            .collect();
        let outs = (1..)
            .zip(outs)
            .map(|(n, of)| format!("out {} result{n}", csharp_type(of)));
        list.splice(required..required, outs);
        members.push((
            function,
            format!("{result} {}({});", pascal(function.name), list.join(", ")),
        ));
    }
    let members = members.iter().map(|(member, signature)| {
        let heading = heading("        ", member.name, member.doc);
        format!("{heading}        public {modifier}extern {signature}\n")
    });
    let heading = heading("    ", declaration.name, declaration.doc);
    format!(
        "\n{heading}    public {head}\n    {{\n{}    }}\n",
        join(members, "\n")
    )
}

fn heading(indent: &str, name: &str, doc: &str) -> String {
    let doc = one_line(doc).replace('&', "&amp;").replace('<', "&lt;");
    format!("{indent}/// <summary>{doc}</summary>\n{indent}[Binding(\"{name}\")]\n")
}

fn parameter((name, of): &(&str, Type), has_default: bool) -> String {
    match of {
        Type::Rest => format!("params object[] @{name}"),
        _ if has_default => format!("{} @{name} = null", csharp_type(of)),
        _ => format!("{} @{name}", csharp_type(of)),
    }
}

fn csharp_type(of: &Type) -> String {
    match of {
        Type::Any | Type::Table | Type::Either(_) => "object".into(),
        Type::Rest => "object[]".into(),
        Type::Boolean => "bool".into(),
        Type::Integer => "long".into(),
        Type::Float => "float".into(),
        Type::Number => "double".into(),
        Type::String | Type::Choice(_) => "string".into(),
        Type::Function => "System.Delegate".into(),
        Type::Class(name) => (*name).into(),
        Type::Optional(inner) => match **inner {
            Type::Boolean | Type::Integer | Type::Float | Type::Number => csharp_type(inner) + "?",
            _ => csharp_type(inner),
        },
        Type::List(item) => csharp_type(item) + "[]",
    }
}

fn pascal(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty());
    words
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}
