//! Talking to Hugging Face, or to a mirror of it, as the environment says.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Proxy, ProxyProtocol};

use crate::error::Cause;

const TIMEOUT: Duration = Duration::from_secs(20);
const LARGEST_FILE: u64 = 4 << 30;

pub struct Hub {
    pub(crate) endpoint: String,
    pub(crate) is_offline: bool,
    token: Option<String>,
    agent: ureq::Agent,
}

impl Hub {
    /// `variable` gives the value of an environment variable that is set and not empty.
    pub fn new<'a>(variable: &dyn Fn(&str) -> Option<&'a str>) -> Self {
        let endpoint = variable("HF_ENDPOINT").unwrap_or("https://huggingface.co").trim_end_matches('/');
        let offline = variable("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        Self {
            endpoint: endpoint.into(),
            is_offline: matches!(offline.as_str(), "1" | "on" | "yes" | "true"),
            token: variable("HF_TOKEN").map(|token| token.trim().into()),
            agent: agent(proxy(endpoint, variable)),
        }
    }

    /// Returns false if there is no such file. `progress` is told the bytes received and expected.
    pub(crate) fn fetch(
        &self,
        url: &str,
        to: &mut impl Write,
        progress: &dyn Fn(u64, u64),
    ) -> Result<bool, Cause> {
        let mut request = self.agent.get(url);
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let body = match request.call() {
            Ok(response) => response.into_body(),
            Err(ureq::Error::StatusCode(404)) => return Ok(false),
            Err(ureq::Error::StatusCode(status @ (401 | 403))) => {
                return Err(format!("http status: {status}; check the model's name and `HF_TOKEN`").into());
            }
            Err(error) => return Err(error.into()),
        };
        // Such as a network's sign-in page.
        if body.mime_type() == Some("text/html") {
            return Err("the answer is a web page".into());
        }
        let expected = body.content_length().unwrap_or(0);
        let mut body = body.into_with_config().limit(LARGEST_FILE).reader();
        let mut received = 0;
        while let length @ 1.. = io::copy(&mut body.by_ref().take(256 << 10), to)? {
            received += length;
            progress(received, expected.max(received));
        }
        Ok(true)
    }
}

#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, which a public file does not need; aws-lc builds slowly"
)]
fn agent(proxy: Option<Proxy>) -> ureq::Agent {
    // The platform's roots, because a company's proxy is signed by none of the bundled ones.
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy)
        // Small files are redirected within the hub, and the weights to a host that must not see the token.
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_resolve(Some(TIMEOUT))
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT))
        .build()
        .into()
}

/// The first HTTP proxy that is named. ureq's own choice would be `all_proxy` even where that is SOCKS, which it
/// then passes by.
fn proxy<'a>(endpoint: &str, variable: &dyn Fn(&str) -> Option<&'a str>) -> Option<Proxy> {
    let in_either_case = |name: &str| variable(name).or_else(|| variable(&name.to_uppercase()));
    let names = if endpoint.starts_with("http:") {
        ["http_proxy", "all_proxy", "https_proxy"]
    } else {
        ["https_proxy", "all_proxy", "http_proxy"]
    };
    let mut named = names.into_iter().filter_map(|name| Proxy::new(in_either_case(name)?).ok());
    let proxy = named.find(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https))?;

    // Only the builder takes exceptions.
    let mut builder = Proxy::builder(proxy.protocol()).host(proxy.host()).port(proxy.port());
    if let Some(username) = proxy.username() {
        builder = builder.username(username);
    }
    if let Some(password) = proxy.password() {
        builder = builder.password(password);
    }
    for exception in in_either_case("no_proxy").into_iter().flat_map(|list| list.split(',')) {
        builder = builder.no_proxy(exception.trim());
    }
    builder.build().ok()
}
