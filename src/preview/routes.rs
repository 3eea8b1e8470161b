//! What the page can ask for. A browser has six connections for all its tabs, so none is held open to wait.

use carom_base::geom::vec2;
use carom_play::preview::{Pick, Readiness};

use super::guard::guard;
use super::order::{Order, Reply};
use super::workspace::Workspace;
use crate::pages;

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// How long the page waits for a frame to be simulated before it has to ask again.
const PATIENCE: Duration = Duration::from_millis(150);

type Shared = State<Arc<Workspace>>;

pub fn router(workspace: Arc<Workspace>) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/scripts/{*name}", get(script))
        .route("/state", get(state))
        .route("/timeline", get(timeline))
        .route("/frame/{number}", get(frame))
        .route("/body/{number}", get(body))
        .route("/sound/{second}", get(sound))
        .route("/try", post(try_value))
        .fallback(async || StatusCode::NOT_FOUND)
        .layer(middleware::from_fn(guard))
        .with_state(workspace)
}

async fn page() -> Html<String> {
    Html(pages::render(pages::PREVIEW, &json!({})))
}

async fn script(Path(name): Path<String>) -> Response {
    match pages::PREVIEW_SCRIPTS
        .iter()
        .find(|script| script.0 == name)
    {
        Some(script) => {
            ([(CONTENT_TYPE, "text/javascript; charset=utf-8")], script.1).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn state(State(workspace): Shared) -> Json<Value> {
    Json(workspace.state())
}

async fn timeline(State(workspace): Shared) -> Json<Value> {
    Json(
        workspace
            .session()
            .map(|session| session.timeline())
            .unwrap_or_default(),
    )
}

/// Left and right in turn, in 16 bits.
async fn sound(State(workspace): Shared, Path(second): Path<usize>) -> Response {
    match workspace
        .session()
        .and_then(|session| session.sound(second))
    {
        Some(bytes) => bytes.into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    }
}

#[derive(Deserialize)]
struct FrameQuery {
    scale: Option<f64>,
    /// The trail may be a level out.
    #[serde(default)]
    quick: bool,
    /// Answer 202 if it is not simulated soon.
    #[serde(default)]
    impatient: bool,
}

async fn frame(
    State(workspace): Shared,
    Path(number): Path<u32>,
    Query(query): Query<FrameQuery>,
) -> Result<Response, Refusal> {
    let scale = query.scale.unwrap_or(1.0).min(1.0);
    let order = |reply| Order::Picture {
        number,
        scale,
        is_quick: query.quick,
        reply,
    };
    let picture = ask(&workspace, number, query.impatient, order).await?;
    let headers = [
        ("content-type", "image/png".to_owned()),
        ("x-exact", picture.is_exact.to_string()),
        (
            "x-corners",
            json!(picture.corners.map(|corner| [corner.x, corner.y])).to_string(),
        ),
    ];
    Ok((headers, picture.png).into_response())
}

/// An id; or else a point of the world, and how far off the body may be.
#[derive(Deserialize)]
struct BodyQuery {
    id: Option<usize>,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
    #[serde(default)]
    reach: f64,
}

async fn body(
    State(workspace): Shared,
    Path(number): Path<u32>,
    Query(query): Query<BodyQuery>,
) -> Result<Json<Value>, Refusal> {
    let pick = query
        .id
        .map_or(Pick::Near(vec2(query.x, query.y), query.reach), Pick::Id);
    let order = |reply| Order::Body {
        number,
        pick,
        reply,
    };
    ask(&workspace, number, true, order).await.map(Json)
}

type Refusal = (StatusCode, String);

/// Gives an order once its frame is simulated. If the page hangs up, this is dropped, and that cancels the order.
async fn ask<T>(
    workspace: &Workspace,
    number: u32,
    is_impatient: bool,
    order: impl Fn(Reply<T>) -> Order,
) -> Result<T, Refusal> {
    let began = Instant::now();
    loop {
        let (reply, answer) = oneshot::channel();
        let readiness = workspace.session().map_or(Readiness::Missing, |session| {
            session.order(number, order(reply))
        });
        match readiness {
            Readiness::Missing => {
                return Err((
                    StatusCode::NOT_FOUND,
                    "the scene has no such frame now".to_owned(),
                ));
            }
            Readiness::Failed(message) => return Err((StatusCode::INTERNAL_SERVER_ERROR, message)),
            Readiness::Waiting if is_impatient && began.elapsed() > PATIENCE => {
                return Err((StatusCode::ACCEPTED, String::new()));
            }
            Readiness::Waiting => {}
            Readiness::Ready => {
                // There is no answer if the session has ended or started again.
                if let Ok(answer) = answer.await {
                    return answer
                        .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()));
                }
            }
        }
        tokio::time::sleep(Duration::from_millis(3)).await;
    }
}

/// Without `var` it is the seed. Without `value` it goes back to what is written.
#[derive(Deserialize)]
struct TryQuery {
    var: Option<String>,
    value: Option<String>,
}

async fn try_value(State(workspace): Shared, Query(query): Query<TryQuery>) -> Result<(), Refusal> {
    let outcome = match query.var {
        Some(name) => workspace.try_var(name, query.value),
        None => workspace.try_seed(query.value),
    };
    outcome.map_err(|message| (StatusCode::BAD_REQUEST, message))
}
