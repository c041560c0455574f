//! `hotwick api`.

use crate::editor;
use crate::output::Output;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    form: Form,
}

#[derive(clap::Subcommand)]
enum Form {
    /// Print the reference, in Markdown
    Reference,
    /// Print the C# declarations
    Csharp,
    /// Write the Lua language server's annotations into a folder
    Annotations { dir: PathBuf },
}

pub fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let text = match args.form {
        Form::Reference => editor::api().reference(),
        Form::Csharp => editor::api().csharp(),
        Form::Annotations { dir } => {
            editor::write_annotations(&dir)?;
            output.result(dir.display(), json!({ "path": dir.to_string_lossy() }));
            return Ok(());
        }
    };
    output.result(text.trim_end(), json!({ "text": text }));
    Ok(())
}
