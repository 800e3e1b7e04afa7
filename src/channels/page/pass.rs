//! An address that belongs to the first browser that shows it, because a browser's command line
//! and its history can be read.
//!
//! A cookie tells that browser, but in time reaches its profile on disk. So every post also needs
//! a proof, which only the first page holds, and which its script keeps in memory.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, header};
use axum::response::{AppendHeaders, IntoResponse, Response};

use super::port::is_same_secret;

/// A browser that is starting up takes less than this.
pub const CLAIMING_TIME: Duration = Duration::from_secs(60);
pub const PROOF_HEADER: &str = "justaskme-proof";

pub struct Pass {
    cookie: String,
    proof: String,
    is_proof_given: AtomicBool,
    is_free: AtomicBool,
    free_until: Instant,
}

#[derive(Default)]
pub struct Admitted {
    set_cookie: Option<String>,
}

impl Pass {
    pub fn new(secret: String, proof: String) -> Self {
        Self {
            cookie: format!("justaskme={secret}"),
            proof,
            is_proof_given: false.into(),
            is_free: true.into(),
            free_until: Instant::now() + CLAIMING_TIME,
        }
    }

    /// `key` is the first part of the request's path, and is known to be right.
    pub fn admit(&self, key: &str, headers: &HeaderMap) -> Option<Admitted> {
        if self.is_free.swap(false, Ordering::Relaxed) {
            let cookie = format!("{}; Path=/{key}; HttpOnly; SameSite=Lax", self.cookie);
            let is_in_time = Instant::now() < self.free_until;
            return is_in_time.then_some(Admitted {
                set_cookie: Some(cookie),
            });
        }
        // Other programs on this machine set cookies too, with whatever bytes.
        let lines = headers.get_all(header::COOKIE).iter();
        let lines = Vec::from_iter(lines.map(|line| String::from_utf8_lossy(line.as_bytes())));
        let mut cookies = lines.iter().flat_map(|line| line.split(';'));
        let has_it = cookies.any(|cookie| is_same_secret(cookie.trim(), &self.cookie));
        has_it.then(Admitted::default)
    }

    /// `None` after the first call.
    pub fn give_proof(&self) -> Option<&str> {
        (!self.is_proof_given.swap(true, Ordering::Relaxed)).then_some(&self.proof)
    }

    /// For a post that `admit` has let in.
    pub fn takes_post(&self, headers: &HeaderMap) -> bool {
        let sent = headers
            .get(PROOF_HEADER)
            .and_then(|sent| sent.to_str().ok());
        sent.is_some_and(|sent| is_same_secret(&self.proof, sent))
    }
}

impl Admitted {
    pub fn with(self, response: Response) -> Response {
        let cookie = self.set_cookie.map(|it| (header::SET_COOKIE, it));
        (AppendHeaders(cookie), response).into_response()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_that_no_browser_came_for_in_time_admits_nobody() {
        let mut pass = Pass::new("secret".into(), "proof".into());
        pass.free_until = Instant::now();
        for _ in 0..2 {
            assert!(pass.admit("key", &HeaderMap::new()).is_none());
        }
    }
}
