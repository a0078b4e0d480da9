//! One socket to one broker: frames out, frames in.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs as _};
use std::sync::Arc;
use std::time::Duration;

use prost::Message as _;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};

use super::protocol::{BaseCommand, Command};
use crate::records::pulsar::error::Cause;
use crate::wire::Limit;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

trait Socket: Read + Write + Send {}

impl<T: Read + Write + Send> Socket for T {}

pub struct Connection {
    broker: String,
    socket: BufReader<Box<dyn Socket>>,
}

impl Connection {
    /// `broker` is `HOST:PORT`. A read fails once it has waited for `patience`.
    pub fn open(
        broker: &str,
        tls: Option<&Arc<ClientConfig>>,
        patience: Duration,
    ) -> Result<Self, Cause> {
        match socket(broker, tls, patience) {
            Ok(socket) => Ok(Self { broker: broker.to_owned(), socket: BufReader::new(socket) }),
            Err(error) => Err(Cause::Unreachable { broker: broker.to_owned(), error }),
        }
    }

    pub fn send(&mut self, command: Command) -> Result<(), Cause> {
        let command = BaseCommand::from(command).encode_to_vec();
        let size = command.len() as u32;
        let frame = [&(size + 4).to_be_bytes()[..], &size.to_be_bytes(), &command].concat();
        let socket = self.socket.get_mut();
        socket.write_all(&frame).and_then(|()| socket.flush()).map_err(|error| self.broken(error))
    }

    /// The next command, and the message behind it. Pings are answered, and errors returned.
    pub fn receive(&mut self) -> Result<(Command, Vec<u8>), Cause> {
        loop {
            match self.frame().map_err(|error| self.broken(error))? {
                (Some(Command::Error(error)), _) => return Err(error.into()),
                (Some(command), message) => {
                    if command == Command::Ping(()) {
                        self.send(Command::Pong(()))?;
                    }
                    return Ok((command, message));
                }
                (None, _) => {}
            }
        }
    }

    /// Sends `request`, and waits for the command that `answer` takes.
    pub fn ask<T>(
        &mut self,
        request: Command,
        answer: impl Fn(Command) -> Option<T>,
    ) -> Result<T, Cause> {
        self.send(request)?;
        loop {
            match self.receive()?.0 {
                // A broker that has time to ping has had time to answer.
                Command::Ping(()) => return Err(self.broken(ErrorKind::TimedOut.into())),
                command if let Some(answer) = answer(command.clone()) => return Ok(answer),
                _ => {}
            }
        }
    }

    fn frame(&mut self) -> io::Result<(Option<Command>, Vec<u8>)> {
        let not_pulsar = || io::Error::other("its answer is not in Pulsar's protocol");
        let mut sizes = [[0; 4]; 2];
        self.socket.read_exact(sizes.as_flattened_mut())?;
        let [frame_size, command_size] = sizes.map(|size| u64::from(u32::from_be_bytes(size)));
        let rest = frame_size.checked_sub(4).filter(|&rest| rest >= command_size);
        let rest = rest.filter(|&rest| Limit::RecordSize.check(rest).is_ok());
        let mut bytes = vec![0; rest.ok_or_else(not_pulsar)? as usize];
        self.socket.read_exact(&mut bytes)?;
        let message = bytes.split_off(command_size as usize);
        Ok((BaseCommand::decode(&bytes[..]).map_err(|_| not_pulsar())?.command, message))
    }

    pub fn broken(&self, error: io::Error) -> Cause {
        let error = match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::other("the broker closed it"),
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                io::Error::other("the broker does not answer")
            }
            _ => error,
        };
        Cause::Broken { broker: self.broker.clone(), error }
    }
}

fn socket(
    broker: &str,
    tls: Option<&Arc<ClientConfig>>,
    patience: Duration,
) -> io::Result<Box<dyn Socket>> {
    let mut tcp = Err(ErrorKind::NotFound.into());
    for address in broker.to_socket_addrs()? {
        tcp = tcp.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    }
    let tcp = tcp?;
    tcp.set_nodelay(true)?;
    tcp.set_read_timeout(Some(patience))?;
    let Some(tls) = tls else { return Ok(Box::new(tcp)) };
    let host = broker.rsplit_once(':').map_or(broker, |(host, _)| host).trim_matches(['[', ']']);
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    let session = ClientConnection::new(tls.clone(), name).map_err(io::Error::other)?;
    Ok(Box::new(StreamOwned::new(session, tcp)))
}
