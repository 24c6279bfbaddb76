//! How much memory this process may use.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The bytes that this process may use, if the system says.
pub(crate) fn limit() -> Option<u64> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let installed = Some(System::new_with_specifics(memory).total_memory()).filter(|&bytes| bytes > 0);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    installed.into_iter().chain(cgroup_limit(Path::new("/sys/fs/cgroup"), &membership)).min()
}

/// The tightest limit on the process's control groups and those above them, which is how Slurm, systemd and
/// containers limit memory. Each line of `membership` is `ID:CONTROLLERS:PATH`, and version 2 lists no controller.
fn cgroup_limit(mount: &Path, membership: &str) -> Option<u64> {
    let mut limits = Vec::new();
    for line in membership.lines() {
        let (hierarchy, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (mount.to_owned(), "memory.max", group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                (mount.join("memory"), "memory.limit_in_bytes", group)
            }
            _ => continue,
        };
        for ancestor in Path::new(group.trim_start_matches('/')).ancestors() {
            // A group with no limit says "max".
            let text = fs::read_to_string(hierarchy.join(ancestor).join(file)).unwrap_or_default();
            limits.extend(text.trim().parse::<u64>());
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_of_a_slurm_job_holds_for_the_groups_inside_it() {
        let mount = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/memory.max", "9000"),
            ("slurm/job_7/memory.max", "4000\n"),
            ("slurm/job_7/task_0/memory.max", "max\n"),
            ("slurm/job_8/memory.max", "1000"),
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/user/memory.limit_in_bytes", "2000"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let limit = |membership| cgroup_limit(mount.path(), membership);
        assert_eq!(limit("0::/slurm/job_7/task_0\n"), Some(4000));
        assert_eq!(limit("5:cpu,cpuacct:/slurm\n4:memory:/user/step\n0::/\n"), Some(2000));
        assert_eq!(limit("0::/\n"), None);
    }
}
