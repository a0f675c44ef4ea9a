//! What to do about the failures that come from outside: the disk, the network and the mirrors.

/// Words of the system, apt, pip and conda, and what they call for. The first match decides.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &["no space left", "disk quota exceeded", "enough free space"],
        "the disk is full: free some room, with `cdp cache clean` for one, or put the cache on \
         another disk with --cache",
    ),
    (
        &[
            "hash sum mismatch",
            "unexpected size",
            "do not match the hashes",
            "is invalid.",
        ],
        "a download was corrupt: run this again, and if it repeats, check the mirror or proxy",
    ),
    (
        &[
            "could not resolve",
            "failure resolving",
            "failure in name resolution",
            "could not connect",
            "connection refused",
            "network is unreachable",
            "connection timed out",
            "read timed out",
            "connect timeout",
        ],
        "the package mirrors cannot be reached: check the network and its proxy, or bring a \
         toolchain from another machine with `cdp toolchain install`",
    ),
];

pub fn on(error: &str) -> Option<&'static str> {
    let error = error.to_lowercase();
    let matches = |(words, _): &&(&[&str], _)| words.iter().any(|it| error.contains(it));
    ADVICE.iter().find(matches).map(|(_, advice)| *advice)
}
