//! Where engines on other machines join a tournament, and come back after dropping out.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::remote::{Seat, locked};
use crate::protocol::hub::{Engine, Introduction, Link, Log, Preferences};

pub(crate) const MOST_ENGINES: usize = 200;

/// Connections that have not yet shaken hands. Any more are hung up on at once.
const MOST_STRANGERS: usize = 256;
const LONGEST_NAME: usize = 40;

/// Who may join, and how long they have for the handshake.
pub(crate) struct Door {
    pub token: Option<String>,
    pub patience: Duration,
    pub log: Log,
    /// The names of the local players.
    pub taken: Vec<String>,
    /// Engines that have played in this tournament before, and keep their seats.
    pub expected: Vec<String>,
}

#[derive(Default)]
struct Roster {
    seats: Vec<Arc<Seat>>,
    /// Once the games have started, only those with a seat get in.
    closed: bool,
}

struct Hall {
    door: Door,
    roster: Mutex<Roster>,
    strangers: AtomicUsize,
    news: Sender<String>,
}

pub(crate) struct Lobby {
    hall: Arc<Hall>,
    news: Receiver<String>,
    pub address: SocketAddr,
}

impl Lobby {
    pub fn open(listener: TcpListener, door: Door) -> io::Result<Lobby> {
        let (address, (sender, news)) = (listener.local_addr()?, mpsc::channel());
        let seats = door.expected.iter().map(|name| Arc::new(Seat::new(name.clone()))).collect();
        let roster = Mutex::new(Roster { seats, closed: false });
        let hall = Arc::new(Hall { door, roster, strangers: AtomicUsize::new(0), news: sender });
        let host = Arc::clone(&hall);
        thread::Builder::new().spawn(move || {
            for stream in listener.incoming() {
                match stream {
                    Ok(stream) => host.greet(stream),
                    // Out of file handles, most likely, which passes as strangers time out.
                    Err(_) => thread::sleep(Duration::from_millis(100)),
                }
            }
        })?;
        Ok(Lobby { hall, news, address })
    }

    /// Who has joined, come back or been refused since the last call.
    pub fn news(&self) -> impl Iterator<Item = String> {
        self.news.try_iter()
    }

    pub fn connected(&self) -> usize {
        locked(&self.hall.roster).seats.iter().filter(|seat| !seat.is_vacant()).count()
    }

    /// Ends the joining. The entrants are those connected now, and those expected, by name.
    pub fn close(&self) -> Vec<Arc<Seat>> {
        let mut roster = locked(&self.hall.roster);
        roster.closed = true;
        roster.seats.retain(|seat| !seat.is_vacant() || self.hall.door.expected.contains(&seat.name));
        roster.seats.sort_by(|a, b| a.name.cmp(&b.name));
        roster.seats.clone()
    }

    /// Tells every engine that the tournament is over. Without this they try to come back.
    pub fn dismiss(&self) {
        locked(&self.hall.roster).seats.iter().for_each(|seat| seat.dismiss());
    }
}

impl Hall {
    fn greet(self: &Arc<Hall>, stream: TcpStream) {
        if self.strangers.load(Ordering::Relaxed) >= MOST_STRANGERS {
            return;
        }
        self.strangers.fetch_add(1, Ordering::Relaxed);
        let hall = Arc::clone(self);
        let greeter = thread::Builder::new().spawn(move || {
            if let Ok(peer) = stream.peer_addr() {
                let news =
                    hall.admit(stream, peer).unwrap_or_else(|reason| format!("Refused {peer}: {reason}."));
                let _ = hall.news.send(news);
            }
            hall.strangers.fetch_sub(1, Ordering::Relaxed);
        });
        if greeter.is_err() {
            self.strangers.fetch_sub(1, Ordering::Relaxed);
        }
    }

    fn admit(&self, stream: TcpStream, peer: SocketAddr) -> Result<String, String> {
        let Door { token, patience, log, .. } = &self.door;
        let nearby =
            stream.local_addr().is_ok_and(|local| local.ip() == peer.ip()) || peer.ip().is_loopback();
        let mut link = Link::accept(stream, log).map_err(|error| error.to_string())?;
        let checked =
            Introduction::hear(&mut link, *patience).map_err(|reason| format!("it {reason}")).and_then(
                |heard| match token
                    .as_deref()
                    .is_none_or(|token| same_secret(token, heard.token.as_deref().unwrap_or_default()))
                {
                    true => Ok(heard),
                    false => Err("the join token is wrong or missing; send it as `id token=...`".to_owned()),
                },
            );
        let introduction = match checked {
            Ok(introduction) => introduction,
            Err(reason) => return Err(link.refuse(reason)),
        };
        let engine = Engine::start(link, &introduction, Preferences::default(), *patience);
        let engine = engine.map_err(|reason| format!("it {reason}"))?;

        let mut roster = locked(&self.roster);
        match self.seat_for(&mut roster, &tidy(introduction.name.as_deref().unwrap_or_default())) {
            Ok(seat) => {
                seat.take(engine, nearby);
                Ok(format!(
                    "{} has {} from {peer}.",
                    seat.name,
                    if roster.closed { "rejoined" } else { "joined" }
                ))
            }
            Err(reason) => Err(engine.into_link().refuse(reason)),
        }
    }

    /// A second engine of one name sits as `name (2)`. One that comes back takes its name's first vacant seat.
    fn seat_for(&self, roster: &mut Roster, name: &str) -> Result<Arc<Seat>, String> {
        let numbered = (2..=MOST_ENGINES + self.door.taken.len()).map(|number| format!("{name} ({number})"));
        let names: Vec<String> = [name.to_owned()]
            .into_iter()
            .chain(numbered)
            .filter(|name| !self.door.taken.contains(name))
            .collect();
        let own = || roster.seats.iter().filter(|seat| names.contains(&seat.name));
        // A connection that died without a word still looks open, so the newcomer gets the benefit of the doubt.
        let doubtful =
            || own().find(|seat| seat.is_stalled()).or(own().next().filter(|_| own().count() == 1));
        if let Some(seat) =
            own().find(|seat| seat.is_vacant()).or_else(|| doubtful().filter(|_| roster.closed))
        {
            return Ok(Arc::clone(seat));
        }
        if roster.closed {
            return Err(format!("the tournament has started, and has no vacant seat for {name}"));
        }
        roster.seats.retain(|seat| !seat.is_vacant() || self.door.expected.contains(&seat.name));
        let free = names.into_iter().find(|name| roster.seats.iter().all(|seat| seat.name != *name));
        let free = free.filter(|_| roster.seats.len() < MOST_ENGINES);
        let seat =
            Arc::new(Seat::new(free.ok_or(format!("the limit of {MOST_ENGINES} engines is reached"))?));
        roster.seats.push(Arc::clone(&seat));
        Ok(seat)
    }
}

fn tidy(name: &str) -> String {
    let name: String = name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
    if name.trim().is_empty() { "engine".to_owned() } else { name.trim().to_owned() }
}

/// Takes as long wherever the two differ.
fn same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |difference, (a, b)| difference | a ^ b) == 0
}
