//! A local page that plays a scene, and serves it from memory.
//!
//! `watch` follows the files, and `workspace` loads each version of the scene into a `session`, whose threads take
//! the steps of [`carom_play::preview`].

mod film;
mod guard;
mod order;
mod routes;
mod session;
mod watch;
mod workspace;

use axum::serve::ListenerExt;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use carom_base::error::{Error, Result, describe_io};
use carom_scene::LoadOptions;

use crate::disk::SceneFile;
use workspace::Workspace;

const DEFAULT_PORT: u16 = 7420;

pub struct Server {
    listener: TcpListener,
    port: u16,
    workspace: Arc<Workspace>,
}

impl Server {
    /// A file that cannot be read is an error; a scene that is wrong is shown as such.
    pub fn start(file: SceneFile, options: LoadOptions, port: Option<u16>) -> Result<Server> {
        let workspace = watch::start(file, options)?;
        let failed = |cause: io::Error| {
            let message = format!(
                "cannot listen on port {}: {}",
                port.unwrap_or(0),
                describe_io(&cause)
            );
            Error::failed(message).hint("`--port 0` takes a free one")
        };
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port
            .map_or_else(|| listen(DEFAULT_PORT).or_else(|_| listen(0)), listen)
            .map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port();
        Ok(Server {
            listener,
            port,
            workspace,
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Runs until the program ends.
    pub fn serve(self) -> Result<()> {
        let serving = async {
            self.listener.set_nonblocking(true)?;
            // Without this, each frame could wait 40 ms for an acknowledgement.
            let listener = tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| {
                let _ = stream.set_nodelay(true);
            });
            axum::serve(listener, routes::router(self.workspace)).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime
            .and_then(|runtime| runtime.block_on(serving))
            .map_err(|cause| {
                Error::failed(format!("cannot serve the preview: {}", describe_io(&cause)))
            })
    }
}
