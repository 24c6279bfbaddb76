//! The line in which searches wait for a core.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use super::App;
use super::refusal::Refusal;
use crate::search::Stop;

/// Those that run and those that wait.
pub(super) const LONGEST_LINE: usize = 128;

/// For work that is of no use unfinished.
const LONGEST_TASK: Duration = Duration::from_secs(10);

/// A search that can answer at any time gets this, or less where the whole line would otherwise take longer.
const LONGEST_THOUGHT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(super) enum Work {
    /// It gives its best so far when it is stopped.
    Thought,
    /// It is refused if it had to be stopped.
    Task,
}

pub(super) struct Queue {
    places: Arc<Semaphore>,
    cores: Arc<Semaphore>,
    core_count: u32,
}

/// Ends a search whose client has gone.
struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl Queue {
    pub fn new(cores: usize) -> Queue {
        let (places, core_count) = (Arc::new(Semaphore::new(LONGEST_LINE)), cores as u32);
        Queue { places, cores: Arc::new(Semaphore::new(cores)), core_count }
    }

    fn time_for(&self, work: Work) -> Duration {
        let in_line = (LONGEST_LINE - self.places.available_permits()) as u32;
        match work {
            Work::Thought => LONGEST_THOUGHT * self.core_count / in_line.max(self.core_count),
            Work::Task => LONGEST_TASK,
        }
    }
}

impl App {
    /// Runs `search` when its turn comes. It must end soon after its `Stop` is raised.
    pub(super) async fn search<T: Send + 'static>(
        self: Arc<App>,
        work: Work,
        search: impl FnOnce(&App, Stop) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = Arc::clone(&self.queue.places).try_acquire_owned().map_err(|_| {
            Refusal::busy(format!(
                "{LONGEST_LINE} searches are in line, which is the limit; try again shortly"
            ))
        })?;
        let core = Arc::clone(&self.queue.cores).acquire_owned().await.expect("the line never closes");
        let (time, stop) = (self.queue.time_for(work), StopOnDrop(Stop::default()));
        let flag = stop.0.clone();
        let mut answer = std::pin::pin!(self.aside(move |app| {
            let _held = (place, core);
            search(app, flag)
        }));
        match (tokio::time::timeout(time, &mut answer).await, work) {
            (Ok(answer), _) => answer,
            (Err(_), Work::Thought) => {
                stop.0.raise();
                answer.await
            }
            (Err(_), Work::Task) => {
                Err(Refusal::bad(format!("that takes longer than the limit of {time:?}")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;

    use super::*;
    use crate::web::Settings;

    #[test]
    fn a_full_line_refuses_and_frees_itself_when_its_clients_go() {
        let settings = Settings {
            folder: ".".into(),
            hosts: Vec::new(),
            searches: 1,
            aids: Default::default(),
            warn: drop,
        };
        let app = Arc::new(App::new(settings));
        let until_stopped = |_: &App, stop: Stop| {
            while !stop.is_raised() {
                std::thread::sleep(Duration::from_millis(1));
            }
            Ok(())
        };
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
            let join = |_| tokio::spawn(Arc::clone(&app).search(Work::Task, until_stopped));
            let clients: Vec<_> = (0..LONGEST_LINE).map(join).collect();
            while app.queue.places.available_permits() > 0 {
                tokio::task::yield_now().await;
            }
            assert_eq!(app.queue.time_for(Work::Thought), LONGEST_THOUGHT / 128);
            let refusal = Arc::clone(&app).search(Work::Thought, until_stopped).await.unwrap_err();
            assert_eq!(refusal.0, StatusCode::SERVICE_UNAVAILABLE);
            assert!(Arc::clone(&app).aside(|_| Ok(true)).await.unwrap());

            clients.iter().for_each(tokio::task::JoinHandle::abort);
            for client in clients {
                assert!(client.await.unwrap_err().is_cancelled());
            }
            assert!(app.search(Work::Task, |_, _| Ok(true)).await.unwrap());
        });
    }
}
