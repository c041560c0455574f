//! `hotwick serve`.

use anyhow::Context;
use hotwick_server::Config;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A game's folder, or a skynet config file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Replace one of the config's settings, as in `--set thread=4`
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut config = Config::read(&args.path)?;
    for setting in &args.set {
        let (key, value) = setting
            .split_once('=')
            .with_context(|| format!("--set {setting}: write it as KEY=VALUE"))?;
        config.set(key, value);
    }
    Ok(hotwick_server::serve(config, Box::new(std::io::stdout()))?)
}
