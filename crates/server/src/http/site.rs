//! A web game's own files, served beside the API so that the game needs no other server.

use std::path::{Path, PathBuf};

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use percent_encoding::percent_decode_str;
use tower_http::services::ServeDir;

/// A folder whose files anyone may read.
#[derive(Clone)]
pub struct Site {
    folder: PathBuf,
}

impl Site {
    /// Fails if there is no such folder.
    pub fn new(folder: &Path) -> std::io::Result<Self> {
        folder.read_dir()?;
        Ok(Self { folder: folder.canonicalize()? })
    }

    /// Whether it would give this file away. The file need not exist yet.
    pub fn holds(&self, file: &Path) -> bool {
        let file = std::path::absolute(file).unwrap_or_default();
        let real = file.ancestors().find_map(|path| path.canonicalize().ok());
        real.is_some_and(|real| real.starts_with(&self.folder))
    }

    /// The file that a request names, if there is one. Hidden files, such as `.env`, stay hidden.
    pub(super) async fn file(&self, request: Request) -> Option<Response> {
        let path = percent_decode_str(request.uri().path()).decode_utf8_lossy();
        if path.split(['/', '\\']).any(|name| name.starts_with('.') && name != ".well-known") {
            return None;
        }
        let mut response = ServeDir::new(&self.folder).try_call(request).await.ok()?.map(Body::new);
        // Or a browser would guess how long to keep it, and mix two versions of the game.
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        let is_missing =
            matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED);
        (!is_missing).then_some(response)
    }
}
