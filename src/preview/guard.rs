//! Keeps other sites out.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    (
        "content-security-policy",
        "default-src 'none'; connect-src 'self'; img-src data:; script-src 'self'; style-src 'unsafe-inline'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub async fn guard(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_link_to_page =
        request.uri().path() == "/" && text(headers, "sec-fetch-dest") == Some("document");
    let mut response = match text(headers, "host").filter(|host| is_local(host)) {
        None => (
            StatusCode::FORBIDDEN,
            "the preview answers only to 127.0.0.1 and localhost",
        )
            .into_response(),
        Some(host) if is_from_elsewhere(headers, host) && !is_link_to_page => (
            StatusCode::FORBIDDEN,
            "the preview answers only to its own page",
        )
            .into_response(),
        Some(_) => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

/// `None` unless the header is there exactly once.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let mut values = headers.get_all(name).iter();
    let only = values.next().filter(|_| values.next().is_none())?;
    only.to_str().ok()
}

/// Another site can point its own name at 127.0.0.1, but cannot change the name that the browser sends.
fn is_local(host: &str) -> bool {
    let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
    port.parse::<u16>().is_ok() && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
}

fn is_from_elsewhere(headers: &HeaderMap, host: &str) -> bool {
    let own_origin = format!("http://{host}");
    let mut origins = headers.get_all("origin").iter();
    let mut sites = headers.get_all("sec-fetch-site").iter();
    origins.any(|origin| origin != &own_origin)
        || sites.any(|site| site != "same-origin" && site != "none")
}
