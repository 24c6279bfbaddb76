//! `serve`.

use std::io::{self, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use crate::checkers::Rules;
use crate::cli::commands::tools::endgame;
use crate::cli::options::{BookArg, Knowledge, RulesArg, Threads};
use crate::cli::terminal::output::{self, shown};
use crate::cli::terminal::signals;
use crate::network::Network;
use crate::players::{PlayerOptions, Resources};
use crate::web::{self, Served, Settings};

#[derive(Args)]
pub(crate) struct Serve {
    /// Show the runs, tournaments and .crown files in this folder, and up to three levels below it; or play this file
    #[arg(value_name = "DIR|FILE", default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    rules: RulesArg,
    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8024)]
    port: u16,
    /// The address to listen on. With 0.0.0.0, anyone who can reach this machine may play and download
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into(), value_parser = address)]
    host: IpAddr,
    /// Also answer to this name, beside localhost and addresses
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// How many searches may run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=64))]
    threads: Option<u8>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    knowledge: Knowledge,
    #[command(flatten)]
    book: BookArg,
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text.eq_ignore_ascii_case("localhost") { "127.0.0.1" } else { text };
    text.parse().map_err(|_| "give an address such as 127.0.0.1 or 0.0.0.0")
}

/// With the rules that the page starts with.
fn served(path: &Path, rules: Option<Rules>) -> Result<(Served, Rules)> {
    if path.is_file()
        || !path.is_dir() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("crown"))
    {
        let own = Network::load(path).with_context(|| format!("cannot read {}", path.display()))?.rules();
        own.must_be(rules.unwrap_or(own), path.display())?;
        return Ok((Served::File(absolute(path)?), own));
    }
    let folder = path.read_dir().and_then(|_| path.canonicalize());
    let folder = folder.with_context(|| format!("cannot read the folder {}", path.display()))?;
    Ok((Served::Folder(folder), rules.unwrap_or_default()))
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let (served, rules) = served(&self.path, self.rules.given())?;
        let wanted = SocketAddr::new(self.host, self.port);
        let listener = TcpListener::bind(wanted)
            .with_context(|| format!("cannot listen on {wanted} (--port and --host choose another)"))?;
        Threads::start_with(self.threads.map_or(0, usize::from))?;
        let options = PlayerOptions { book: self.book.book.clone(), ..self.knowledge.options() };
        let mut resources = Resources::open(rules, options, &mut output::warn)?;
        signals::exit_after(crate::cli::terminal::progress::clear)?;
        endgame::add_defaults(&mut resources);

        let (host, port) = (self.host, listener.local_addr()?.port());
        let url = format!(
            "http://{}/",
            SocketAddr::new(if host.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { host }, port)
        );
        say!("{url}")?;
        let (doing, downloads) = match served {
            Served::Folder(_) => ("Showing the runs, networks and tournaments in", "the runs and networks"),
            Served::File(_) => ("Playing", "the network"),
        };
        output::note(&format!("{doing} {} (Ctrl-C stops)", shown(&absolute(&self.path)?)));
        if !host.is_loopback() {
            output::warn(format!(
                "anyone who can reach port {port} of this machine may play, and download {downloads}"
            ));
        }
        if !self.no_open && io::stdout().is_terminal() {
            // The address is on the screen for those who have no browser here.
            let _ = open::that_detached(&url);
        }
        let searches = rayon::current_num_threads().min(64);
        let settings = Settings { served, hosts: self.allow_host, searches, resources, warn: output::warn };
        web::serve(listener, settings).context("the server has stopped")
    }
}
