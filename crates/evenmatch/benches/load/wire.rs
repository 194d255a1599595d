//! A small HTTP client. It shares the machine with the server, so it must cost little.

use std::io::Write;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

pub(crate) const KEY: &str = "the-key-of-the-load-benchmark";
const PAUSE_WHEN_REFUSED: Duration = Duration::from_millis(100);

pub(crate) struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Connection {
    pub(crate) async fn open(url: &str) -> Self {
        let stream = TcpStream::connect(url.trim_start_matches("http://")).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream, buffer: Vec::with_capacity(16 * 1024) }
    }

    /// Sends a request such as `GET /healthz`, and says how long the whole answer took.
    ///
    /// `None`, after a pause, if the server was too busy.
    pub(crate) async fn call(&mut self, line: &str, body: &str, expected: u16) -> Option<Duration> {
        let (started, length) = (Instant::now(), body.len());
        self.buffer.clear();
        write!(
            self.buffer,
            "{line} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {KEY}\r\n\
             content-length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        self.stream.write_all(&self.buffer).await.unwrap();
        self.buffer.clear();
        loop {
            let read = self.stream.read_buf(&mut self.buffer).await.unwrap();
            assert!(read > 0, "the server closed the connection");
            if let Some(status) = whole_answer(&self.buffer) {
                if status == 503 {
                    tokio::time::sleep(PAUSE_WHEN_REFUSED).await;
                    return None;
                }
                assert_eq!(status, expected, "{}", String::from_utf8_lossy(&self.buffer));
                return Some(started.elapsed());
            }
        }
    }
}

/// The status, once the head and the body are both here.
fn whole_answer(bytes: &[u8]) -> Option<u16> {
    let mut headers = [httparse::EMPTY_HEADER; 16];
    let mut answer = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(head) = answer.parse(bytes).unwrap() else { return None };
    let length = answer.headers.iter().find(|header| header.name == "content-length").unwrap();
    let length: usize = str::from_utf8(length.value).unwrap().parse().unwrap();
    answer.code.filter(|_| bytes.len() >= head + length)
}
