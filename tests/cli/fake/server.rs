//! Serves a fake on 127.0.0.1, keeps a log of its requests, and lets a test come between the two.

use std::io::{BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;

use super::http::{Request, Response};

pub trait Service: Send + 'static {
    fn handle(&mut self, request: &Request) -> Response;
}

/// Gets each request, and a way to have the service handle it.
type Interceptor = dyn Fn(&Request, &dyn Fn() -> Response) -> Response + Send + Sync;

pub struct Server<S> {
    /// Without a slash at the end.
    pub url: String,
    address: SocketAddr,
    shared: Option<Arc<Shared<S>>>,
}

struct Shared<S> {
    service: Mutex<S>,
    interceptor: Mutex<Arc<Interceptor>>,
    log: Mutex<Vec<Request>>,
}

impl<S: Service> Server<S> {
    pub fn start(service: S) -> Self {
        Self::listen(service, None)
    }

    pub fn start_tls(service: S, tls: ServerConfig) -> Self {
        Self::listen(service, Some(Arc::new(tls)))
    }

    fn listen(service: S, tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let url = format!("{}://{address}", if tls.is_some() { "https" } else { "http" });
        let shared = Arc::new(Shared {
            service: Mutex::new(service),
            interceptor: Mutex::new(Arc::new(|_, serve| serve())),
            log: Mutex::default(),
        });
        let weak = Arc::downgrade(&shared);
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| weak.strong_count() > 0) {
                let (weak, tls) = (weak.clone(), tls.clone());
                thread::spawn(move || match tls.map(|tls| ServerConnection::new(tls).unwrap()) {
                    Some(session) => converse(StreamOwned::new(session, stream), &weak),
                    None => converse(stream, &weak),
                });
            }
        });
        Self { url, address, shared: Some(shared) }
    }

    fn shared(&self) -> &Shared<S> {
        self.shared.as_ref().unwrap()
    }

    pub fn state(&self) -> MutexGuard<'_, S> {
        self.shared().service.lock().unwrap()
    }

    /// A request of the test's own, which must succeed. It is neither logged nor intercepted.
    #[track_caller]
    pub fn call(&self, method: &str, target: &str, body: Value) -> Value {
        let response = self.state().handle(&Request::new(method, target, &body));
        assert!(response.status < 300, "{method} {target}: {response:?}");
        serde_json::from_str(&response.body).unwrap_or_default()
    }

    #[track_caller]
    pub fn get(&self, target: &str) -> Value {
        self.call("GET", target, Value::Null)
    }

    pub fn intercept(
        &self,
        interceptor: impl Fn(&Request, &dyn Fn() -> Response) -> Response + Send + Sync + 'static,
    ) {
        *self.shared().interceptor.lock().unwrap() = Arc::new(interceptor);
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.shared().log.lock().unwrap())
    }

    /// The method and target of each write since the last call.
    pub fn take_writes(&self) -> Vec<String> {
        let writes = self.take_requests().into_iter().filter(Request::is_write);
        writes.map(|write| format!("{} {}", write.method, write.target)).collect()
    }
}

impl<S> Drop for Server<S> {
    fn drop(&mut self) {
        self.shared = None;
        // Wakes the listener, which then finds the server gone.
        drop(TcpStream::connect(self.address));
    }
}

fn converse<S: Service>(stream: impl Read + Write, shared: &Weak<Shared<S>>) {
    let mut stream = BufReader::new(stream);
    while let Some((request, shared)) = Request::read(&mut stream).zip(shared.upgrade()) {
        shared.log.lock().unwrap().push(request.clone());
        let interceptor = shared.interceptor.lock().unwrap().clone();
        let response = interceptor(&request, &|| shared.service.lock().unwrap().handle(&request));
        if response.write(stream.get_mut()).is_err() {
            return;
        }
    }
}
