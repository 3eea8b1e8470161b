//! A local page that plays a scene. It answers three paths, all from memory: the page, the state and a frame.

mod session;
mod watch;

use socket2::{Domain, Socket, Type};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use tiny_http::{Header, Method, Request, Response};

use crate::error::{Error, Result, describe_io};
use crate::pages;
use crate::scene::{LoadOptions, SceneFile};
use watch::Watched;

const DEFAULT_PORT: u16 = 7420;
const POLICY: &str = "default-src 'none'; connect-src 'self'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
const TEXT: &str = "text/plain; charset=utf-8";

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    scene: Arc<Watched>,
}

impl Server {
    /// A file that cannot be read is an error; a scene that is wrong is shown as such.
    pub fn start(file: SceneFile, options: LoadOptions, port: Option<u16>) -> Result<Server> {
        let scene = Watched::start(file, options)?;
        let failed = |cause: String| {
            Error::failed(format!(
                "cannot listen on port {}: {cause}",
                port.unwrap_or(0)
            ))
            .hint("`--port 0` takes a free one")
        };
        let listener = port
            .map_or_else(|| listen(DEFAULT_PORT).or_else(|_| listen(0)), listen)
            .map_err(|cause| failed(describe_io(&cause)))?;
        let port = listener
            .local_addr()
            .map_err(|cause| failed(describe_io(&cause)))?
            .port();
        Ok(Server {
            http: tiny_http::Server::from_listener(listener, None)
                .map_err(|cause| failed(cause.to_string()))?,
            port,
            scene,
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Runs until the program ends.
    pub fn serve(&self) {
        // Each open page keeps one thread waiting for a change, and one for a frame.
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| {
                    self.http
                        .incoming_requests()
                        .for_each(|request| self.respond(request))
                });
            }
        });
    }

    fn respond(&self, request: Request) {
        let (status, kind, body) = self.answer(&request);
        let mut response = Response::from_data(body)
            .with_status_code(status)
            .with_chunked_threshold(usize::MAX);
        let headers = [
            ("Content-Type", kind),
            ("Cache-Control", "no-store"),
            ("Content-Security-Policy", POLICY),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
        ];
        for header in headers
            .into_iter()
            .filter_map(|(name, value)| Header::from_bytes(name, value).ok())
        {
            response.add_header(header);
        }
        // A page that was closed needs no answer.
        let _ = request.respond(response);
    }

    fn answer(&self, request: &Request) -> (u16, &'static str, Vec<u8>) {
        // Another site can point its own name at 127.0.0.1, but cannot change the name that the browser sends.
        let hosts: Vec<&str> = request
            .headers()
            .iter()
            .filter(|header| header.field.equiv("Host"))
            .map(|header| header.value.as_str())
            .collect();
        let is_local = |host: &str| {
            let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
            port.parse::<u16>().is_ok()
                && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        };
        if !matches!(hosts[..], [host] if is_local(host)) {
            return (
                403,
                TEXT,
                b"the preview answers only to 127.0.0.1 and localhost".to_vec(),
            );
        } else if !matches!(request.method(), Method::Get | Method::Head) {
            return (405, TEXT, b"the preview is read-only".to_vec());
        }
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        match (
            path,
            path.strip_prefix("/frame/")
                .and_then(|number| number.parse().ok()),
        ) {
            ("/", _) => (
                200,
                "text/html; charset=utf-8",
                pages::render(pages::PREVIEW, &serde_json::json!({})).into_bytes(),
            ),
            ("/state", _) => (
                200,
                "application/json",
                self.scene
                    .state(query.strip_prefix("after="))
                    .to_string()
                    .into_bytes(),
            ),
            (_, Some(number)) => match self.scene.frame(number) {
                Some(Ok(png)) => (200, "image/png", png),
                Some(Err(error)) => (500, TEXT, error.to_string().into_bytes()),
                None => (404, TEXT, b"the scene has no such frame now".to_vec()),
            },
            _ => (404, TEXT, b"not found".to_vec()),
        }
    }
}

fn listen(port: u16) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.set_reuse_address(cfg!(unix))?;
    // Connections inherit this. Without it, each frame could wait 40 ms for an acknowledgement.
    socket.set_tcp_nodelay(true)?;
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into())?;
    socket.listen(64)?;
    Ok(socket.into())
}
