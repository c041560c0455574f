//! `hotwick host`.

use crate::output::Output;
use hotwick_release::Host;
use serde_json::json;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `publish` wrote
    store: PathBuf,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
}

pub fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let host = Host::bind(&args.store, SocketAddr::new(args.bind, args.port))?;
    output.result(host.url(), json!({ "url": host.url() }));
    host.serve()
}
