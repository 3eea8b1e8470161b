//! `carom preview`.

use clap::Args;
use std::path::PathBuf;

use carom_base::error::Result;

use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::cli::inputs::Overrides;
use crate::disk::SceneFile;
use crate::preview::Server;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  carom preview a.toml\n  carom preview a.toml --port 0 --no-open"
)]
pub struct Preview {
    /// A scene file
    scene: PathBuf,
    /// The port on 127.0.0.1; 0 takes a free one [default: 7420, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the page in a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    overrides: Overrides,
}

impl Preview {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let server = Server::start(
            SceneFile::new(&self.scene),
            self.overrides.options(Some(1.0)),
            self.port,
        )?;
        console.verdict(&server.address())?;
        if !self.no_open && open::that_detached(server.address()).is_err() {
            console.aside("no browser could be opened; open the address yourself");
        }
        console.aside("the page follows the file as you save it; Ctrl-C ends the preview");
        server.serve()?;
        Ok(Exit::Done)
    }
}
