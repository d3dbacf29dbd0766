//! Single HTTP requests to the server: TLS, redirects, and failures put into words.

use std::io::Read;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use ureq::config::Config;
use ureq::http::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use ureq::http::{HeaderMap, HeaderValue, Method, Request, Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::cli::mcp::lock;

/// How long it may take to find the host, and again to connect. An answer may take any time.
const CONNECT_WAIT: Duration = Duration::from_secs(30);

/// Under the five seconds after which uvicorn and Node close an idle connection: a call that
/// crossed that close would fail, and a call is never sent twice.
const IDLE_AGE: Duration = Duration::from_secs(4);

const IDLE_CONNECTIONS: usize = 8;
const REDIRECTS: usize = 5;

/// The most that is read of the body of an HTTP error, and the most of it that is quoted.
const ERROR_BODY_BYTES: u64 = 1 << 20;
const QUOTED_CHARS: usize = 200;

pub struct Endpoint {
    url: Uri,
    headers: HeaderMap,
    config: Config,
    idle: Mutex<Vec<Arc<Connection>>>,
}

/// Carries one request at a time, so that closing it cancels that request and no other.
pub struct Connection {
    agent: Agent,
    closed: AtomicBool,
}

impl Connection {
    pub fn close(&self) {
        self.closed.store(true, Ordering::SeqCst);
        self.agent.clone().shutdown();
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }
}

/// Why a request got no answer.
pub struct Failure {
    /// Safe to log: it holds no header value, password or query.
    pub cause: String,
    /// The status and body of an HTTP error.
    pub status: Option<StatusCode>,
    pub body: Vec<u8>,
}

impl Endpoint {
    pub fn new(url: &str, headers: HeaderMap) -> Result<Endpoint> {
        let is_http = |url: &Uri| matches!(url.scheme_str(), Some("http" | "https"));
        let url = url.trim().parse().ok().filter(is_http);
        let url: Uri =
            url.context("the URL must start with http:// or https://; to run a command, put -- before it")?;
        #[allow(deprecated, reason = "the other provider, aws-lc, adds minutes to a build")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let mut config = Agent::config_builder()
            .user_agent(concat!("nterse/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .http_status_as_error(false)
            // The library would take the user's headers along to any host.
            .max_redirects(0)
            .max_idle_age(IDLE_AGE)
            .timeout_resolve(Some(CONNECT_WAIT))
            .timeout_connect(Some(CONNECT_WAIT));
        if is_loopback(&url) {
            config = config.proxy(None);
        }
        Ok(Endpoint { url, headers, config: config.build(), idle: Mutex::default() })
    }

    pub fn connection(&self) -> Arc<Connection> {
        let new = || Arc::new(Connection { agent: self.config.new_agent(), closed: AtomicBool::new(false) });
        lock(&self.idle).pop().unwrap_or_else(new)
    }

    /// Keeps a connection for a later request.
    pub fn release(&self, connection: Arc<Connection>) {
        let mut idle = lock(&self.idle);
        if !connection.is_closed() && idle.len() < IDLE_CONNECTIONS {
            idle.push(connection);
        }
    }

    /// Sends a request with the user's headers and the protocol's. Only a 2xx status is a success.
    pub fn send(
        &self,
        connection: &Connection,
        method: Method,
        protocol: &HeaderMap,
        body: Option<&[u8]>,
    ) -> Result<Response<Body>, Failure> {
        let mut request = Request::new(());
        *request.uri_mut() = self.url.clone();
        let headers = request.headers_mut();
        let accepted = if method == Method::GET { "text/event-stream" } else { "application/json, text/event-stream" };
        headers.insert(ACCEPT, HeaderValue::from_static(accepted));
        headers.extend(body.map(|_| (CONTENT_TYPE, HeaderValue::from_static("application/json"))));
        headers.extend(self.headers.clone());
        headers.extend(protocol.clone());
        *request.method_mut() = method;

        for _ in 0..=REDIRECTS {
            let sent = match body {
                Some(body) => connection.agent.run(request.clone().map(|()| body)),
                None => connection.agent.run(request.clone()),
            };
            let response = sent.map_err(|error| match error {
                ureq::Error::Io(error) => self.failure(format_args!("gave no answer: {error}")),
                error => self.failure(format_args!("gave no answer: {error}")),
            })?;
            if response.status().is_success() {
                return Ok(response);
            }
            match self.redirect(&response) {
                Some(url) => *request.uri_mut() = url,
                None => return Err(self.refusal(response)),
            }
        }
        Err(self.failure("redirects too many times"))
    }

    pub fn failure(&self, what: impl std::fmt::Display) -> Failure {
        Failure { cause: format!("the server at {} {what}", origin(&self.url)), status: None, body: Vec::new() }
    }

    /// Where a redirect leads, if it keeps the method and stays on this scheme, host and port.
    fn redirect(&self, response: &Response<Body>) -> Option<Uri> {
        let keeps_method = matches!(response.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
        let target = location(response).filter(|_| keeps_method)?;
        let is_path = target.host().is_none() && !target.path().starts_with("//");
        if !is_path && origin(&target) != origin(&self.url) {
            return None;
        }
        let mut url = self.url.clone().into_parts();
        url.path_and_query = target.into_parts().path_and_query;
        Uri::from_parts(url).ok()
    }

    fn refusal(&self, response: Response<Body>) -> Failure {
        let status = response.status();
        let target = location(&response).filter(|target| status.is_redirection() && target.scheme().is_some());
        let mut body = Vec::new();
        let is_page = response.body().mime_type() == Some("text/html");
        let _ = response.into_body().into_reader().take(ERROR_BODY_BYTES).read_to_end(&mut body);

        let mut what = format!("answered HTTP {status}");
        if let Some(target) = target {
            let path = if self.has_secrets() { "" } else { target.path() };
            what += &format!("; the redirect to {}{path} is not followed", origin(&target));
        } else if !body.trim_ascii().is_empty() && !is_page && !self.has_secrets() {
            let words = String::from_utf8_lossy(&body).split_whitespace().collect::<Vec<_>>().join(" ");
            what += ": ";
            what.extend(words.chars().filter(|c| !c.is_control()).take(QUOTED_CHARS));
        }
        Failure { status: Some(status), body, ..self.failure(what) }
    }

    /// A server may echo what it was sent, in any encoding, so then none of its words are quoted.
    fn has_secrets(&self) -> bool {
        let has_password = self.url.authority().is_some_and(|authority| authority.as_str().contains('@'));
        !self.headers.is_empty() || has_password || self.url.query().is_some()
    }
}

fn location(response: &Response<Body>) -> Option<Uri> {
    response.headers().get(LOCATION)?.to_str().ok()?.parse().ok()
}

/// The scheme, host and port, spelt one way.
fn origin(url: &Uri) -> String {
    let scheme = url.scheme_str().unwrap_or_default();
    let port = url.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
    format!("{scheme}://{}:{port}", url.host().unwrap_or_default().to_ascii_lowercase())
}

/// A web proxy would reach its own loopback interface, not ours.
fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
