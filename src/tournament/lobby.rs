//! Where engines on other machines join a tournament, and come back after dropping out.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::remote::Seat;
use crate::protocol::hub::{HubEngine, Introduction, Link, Log, Preferences};
use crate::sync::locked;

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
        let same_machine =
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
        let engine = HubEngine::start(link, &introduction, Preferences::default(), *patience);
        let engine = engine.map_err(|reason| format!("it {reason}"))?;

        let (name, deadline) =
            (tidy(introduction.name.as_deref().unwrap_or_default()), Instant::now() + *patience);
        loop {
            let mut roster = locked(&self.roster);
            match self.seat_for(&mut roster, &name) {
                Ok(Some(seat)) => {
                    seat.take(engine, same_machine);
                    let joined = if roster.closed { "rejoined" } else { "joined" };
                    return Ok(format!("{} has {joined} from {peer}.", seat.name));
                }
                // Its old connection may not have been noticed to be dead yet.
                Ok(None) if Instant::now() < deadline => drop(roster),
                Ok(None) => return Err(engine.into_link().refuse(format!("{name} is already playing"))),
                Err(reason) => return Err(engine.into_link().refuse(reason)),
            }
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// A second engine of one name sits as `name (2)`. One that comes back takes its name's first vacant seat,
    /// or gets `None` while they are all in use.
    fn seat_for(&self, roster: &mut Roster, name: &str) -> Result<Option<Arc<Seat>>, String> {
        let numbered = (2..=MOST_ENGINES + self.door.taken.len()).map(|number| format!("{name} ({number})"));
        let names: Vec<String> = [name.to_owned()]
            .into_iter()
            .chain(numbered)
            .filter(|name| !self.door.taken.contains(name))
            .collect();
        let own = || roster.seats.iter().filter(|seat| names.contains(&seat.name));
        let free = own().find(|seat| seat.is_vacant()).or_else(|| own().find(|seat| seat.is_stalled()));
        if free.is_some() || roster.closed && own().next().is_some() {
            return Ok(free.cloned());
        }
        if roster.closed {
            return Err(format!("the tournament has started without {name}"));
        }
        roster.seats.retain(|seat| !seat.is_vacant() || self.door.expected.contains(&seat.name));
        let unused = names.into_iter().find(|name| roster.seats.iter().all(|seat| seat.name != *name));
        let unused = unused.filter(|_| roster.seats.len() < MOST_ENGINES);
        let seat =
            Arc::new(Seat::new(unused.ok_or(format!("the limit of {MOST_ENGINES} engines is reached"))?));
        roster.seats.push(Arc::clone(&seat));
        Ok(Some(seat))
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
