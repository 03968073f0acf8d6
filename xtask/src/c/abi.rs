//! The guard on the binary interface: a list of promises that every later header must keep.

use crate::shell::Outcome;

/// What a header promises, a line each: its constants, types and functions, without comments.
fn promises(header: &str) -> Vec<String> {
    let code = header.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    let (mut promises, mut pending) = (Vec::new(), Vec::new());
    for line in code.filter(|line| !["", "extern \"C\" {", "}"].contains(line)) {
        if line.starts_with('#') {
            let is_constant = line.starts_with("#define ") && !line.contains("TANGERE_VERSION ");
            promises.extend(is_constant.then(|| line.to_owned()));
            continue;
        }
        pending.push(line);
        let is_open = pending[0].ends_with('{') && !line.starts_with('}');
        if line.ends_with(';') && !is_open {
            promises.extend(of_declaration(&std::mem::take(&mut pending)));
        }
    }
    promises
}

/// A struct that begins with its size may grow, so each of its fields is a promise of its own.
fn of_declaration(lines: &[&str]) -> Vec<String> {
    match lines {
        [_, fields @ .., name] if fields.first() == Some(&"uint32_t struct_size;") => {
            let name = name.trim_matches(['}', ' ', ';']);
            let promise = |(at, field)| format!("field {at} of {name}: {field}");
            fields.iter().enumerate().map(promise).collect()
        }
        _ => vec![lines.join(" ")],
    }
}

/// The recorded promises with the header's new ones after them, unless it breaks one.
pub(super) fn extended(recorded: &str, header: &str) -> Outcome<String> {
    let current = promises(header);
    let is_broken =
        |line: &&str| !line.starts_with("//") && !current.iter().any(|kept| kept == line);
    let broken: Vec<&str> = recorded.lines().filter(is_broken).collect();
    if !broken.is_empty() {
        let list = broken.join("\n  ");
        return Err(format!("programs rely on these, which were removed or changed:\n  {list}"));
    }
    let added = current.iter().filter(|promise| !recorded.lines().any(|line| line == *promise));
    Ok(added.fold(recorded.to_owned(), |all, promise| all + promise + "\n"))
}

/// The name of each function in a header, and whether it returns a status.
pub(super) fn functions(header: &str) -> Vec<(String, bool)> {
    let function = |promise: &String| {
        let (start, _) = promise.split_once('(').filter(|_| !promise.starts_with('#'))?;
        Some((start.rsplit([' ', '*']).next()?.to_owned(), start.starts_with("tangere_status ")))
    };
    promises(header).iter().filter_map(function).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "\
#define TANGERE_VERSION 1000
// One.
#define ONE 1
typedef struct {
  uint32_t struct_size;
  // A limit.
  float limit;
} options;
typedef struct {
  double t;
  bool hit;
} result;
extern \"C\" {
const char *tangere_why(void);
tangere_status tangere_ask(int a,
                           result *answer);
}  // extern \"C\"
";

    fn after(old: &str, new: &str) -> Outcome<String> {
        assert!(HEADER.contains(old));
        extended(&extended("", HEADER)?, &HEADER.replace(old, new))
    }

    #[test]
    fn removals_and_changes_are_refused() {
        for (old, new) in [
            ("ONE 1", "ONE 2"),
            ("#define ONE 1", ""),
            ("int a", "long a"),
            ("const char *tangere_why(void);", ""),
            ("float limit;", "double limit;"),
            ("float limit;", "float first;\nfloat limit;"),
            ("bool hit;", "bool hit;\nbool more;"),
            ("double t;\n  bool hit;", "bool hit;\ndouble t;"),
        ] {
            assert!(after(old, new).is_err(), "{old} became {new}");
        }
    }

    #[test]
    fn additions_pass_and_are_recorded() {
        for (old, new, promise) in [
            ("// One.", "#define TWO 2", "#define TWO 2\n"),
            ("// One.", "void tangere_more(void);", "void tangere_more(void);\n"),
            ("float limit;", "float limit;\nint more;", "field 2 of options: int more;\n"),
            ("VERSION 1000", "VERSION 2000", ""),
            ("// A limit.", "// Reworded.", ""),
        ] {
            assert_eq!(after(old, new), extended("", HEADER).map(|before| before + promise));
        }
    }

    #[test]
    fn functions_are_found() {
        assert_eq!(
            functions(HEADER),
            [("tangere_why".into(), false), ("tangere_ask".into(), true)]
        );
    }
}
