//! Just enough HTTP to use the page as a browser without scripts does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::{Client, PATIENCE, wait_for};

#[derive(Clone)]
pub struct Tab {
    pub address: String,
    /// With its port.
    pub host: String,
    pub path: String,
}

impl Tab {
    pub fn at(address: &str) -> Self {
        let rest = address.strip_prefix("http://").unwrap();
        let (host, path) = rest.split_at(rest.find('/').unwrap());
        Self {
            address: address.into(),
            host: host.into(),
            path: path.into(),
        }
    }

    /// Waits for the server to print its page number `index`, counting from 0.
    pub fn printed_by(client: &Client, index: usize) -> Self {
        wait_for("a page's address", || {
            let stderr = client.stderr();
            let mut addresses = (stderr.lines()).filter_map(|l| l.split_once("answer at "));
            addresses.nth(index).map(|(_, address)| Self::at(address))
        })
    }

    pub fn get(&self) -> Reply {
        self.send("GET", &self.path, &[], "").unwrap()
    }

    /// `fields` is form-encoded, as in `action=send&pick-0=1`.
    pub fn post(&self, fields: &str) -> Reply {
        self.try_post(fields).unwrap()
    }

    /// `None` if the port has closed.
    pub fn try_post(&self, fields: &str) -> Option<Reply> {
        let origin = format!("Origin: http://{}", self.host);
        self.send("POST", &self.path, &[&origin], fields)
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[&str],
        body: impl AsRef<[u8]>,
    ) -> Option<Reply> {
        let body = body.as_ref();
        let mut stream = self.begin(method, path, headers, body.len())?;
        // A server that refuses the request may stop reading it.
        let _ = stream.write_all(body);
        Reply::read(stream)
    }

    /// Starts a post and returns once the server awaits its fields. Calling the result sends them.
    pub fn slow_post(&self, fields: &'static str) -> Option<impl FnOnce() -> Reply + use<>> {
        let mut stream = self.begin("POST", &self.path, &["Expect: 100-continue"], fields.len())?;
        let mut go_on = *b"HTTP/1.1 100 Continue\r\n\r\n";
        stream.read_exact(&mut go_on).ok()?;
        go_on.starts_with(b"HTTP/1.1 100").then_some(move || {
            stream.write_all(fields.as_bytes()).unwrap();
            Reply::read(stream).unwrap()
        })
    }

    /// The same server at a path below this one.
    pub fn below(&self, name: &str) -> Self {
        Self::at(&format!("{}/{name}", self.address))
    }

    /// Connects as the standing page's script does, and waits until that counts as a person.
    pub fn connect(&self) -> TcpStream {
        let path = format!("{}/events", self.path);
        let stream = self.begin("GET", &path, &[], 0).unwrap();
        let mut lines = BufReader::new(&stream).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("data:")));
        stream
    }

    /// Whether this page is gone. Another test may have been given its port since.
    pub fn is_gone(&self) -> bool {
        let reply = self.send("GET", &self.path, &[], "");
        reply.is_none_or(|reply| ![200, 410].contains(&reply.status))
    }

    fn begin(
        &self,
        method: &str,
        path: &str,
        headers: &[&str],
        length: usize,
    ) -> Option<TcpStream> {
        let mut stream = TcpStream::connect(&self.host).ok()?;
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut head = format!("{method} {path} HTTP/1.1\r\nConnection: close\r\n");
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("Host: {}\r\n", self.host);
        }
        head.extend(headers.iter().map(|header| format!("{header}\r\n")));
        head += &format!("Content-Length: {length}\r\n\r\n");
        stream.write_all(head.as_bytes()).ok()?;
        Some(stream)
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    head: String,
    /// Without the style sheet and the script, whose words would match too much.
    pub body: String,
    /// What the script is given to show that its browser was admitted.
    pub proof: Option<String>,
}

impl Reply {
    fn read(mut stream: TcpStream) -> Option<Self> {
        let mut bytes = Vec::new();
        let _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n")?;
        let body = body.split_once("</head>").map_or(body, |(_, rest)| rest);
        let proof = body.split(r#" data-proof=""#).nth(1);
        let proof = proof.and_then(|rest| rest.split('"').next());
        let body = body.split(r#"<script id="script""#).next()?;
        Some(Self {
            status: head.split(' ').nth(1)?.parse().ok()?,
            head: head.into(),
            body: body.into(),
            proof: proof.map(Into::into),
        })
    }

    pub fn header(&self, name: &str) -> &str {
        let value = |line| str::strip_prefix(line, name)?.strip_prefix(": ");
        self.head.lines().find_map(value).unwrap_or_default()
    }

    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        self
    }

    #[track_caller]
    pub fn shows(self, words: &str) -> Self {
        assert!(self.body.contains(words), "no {words:?} in {}", self.body);
        self
    }

    #[track_caller]
    pub fn lacks(self, words: &str) -> Self {
        assert!(!self.body.contains(words), "{words:?} in {}", self.body);
        self
    }
}
