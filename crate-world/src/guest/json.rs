//! JSON that is passed on without being understood.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

const DEEPEST: u32 = 64;

pub(super) type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("any text can be written as JSON")
}

pub(super) fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(",")
}

/// With keys sorted and no spaces. Numbers keep their digits, so none is ever rounded.
pub(super) fn tidy(value: &RawValue) -> Result<String, String> {
    let mut text = String::with_capacity(value.get().len());
    write(value, 1, &mut text).map(|()| text)
}

pub(super) fn tidy_fields(fields: &Fields<'_>) -> Result<String, String> {
    let mut text = String::with_capacity(128);
    write_fields(fields, 1, &mut text).map(|()| text)
}

pub(super) fn fields(value: &RawValue) -> Result<Fields<'_>, String> {
    serde_json::from_str(value.get()).map_err(|error| error.to_string())
}

fn write(value: &RawValue, depth: u32, out: &mut String) -> Result<(), String> {
    match value.get().as_bytes() {
        _ if depth > DEEPEST => return Err(format!("it is nested over {DEEPEST} deep")),
        [b'{', ..] => write_fields(&fields(value)?, depth, out)?,
        text @ [b'[', ..] if !is_tidy_list(text, depth) => {
            let items: Vec<&RawValue> =
                serde_json::from_str(value.get()).map_err(|error| error.to_string())?;
            out.push('[');
            for (index, item) in items.into_iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write(item, depth + 1, out)?;
            }
            out.push(']');
        }
        _ => out.push_str(value.get()),
    }
    Ok(())
}

/// Whether it is plain at a glance that a list has nothing to sort or to leave out.
fn is_tidy_list(text: &[u8], depth: u32) -> bool {
    let mut deepest = depth;
    text.iter().all(|byte| {
        match byte {
            b'[' => deepest += 1,
            b'{' | b' ' | b'\t' | b'\r' | b'\n' => return false,
            _ => {}
        }
        deepest <= DEEPEST
    })
}

fn write_fields(fields: &Fields<'_>, depth: u32, out: &mut String) -> Result<(), String> {
    out.push('{');
    for (index, (key, value)) in fields.iter().enumerate() {
        out.push_str(if index > 0 { "," } else { "" });
        out.push_str(&quoted(key));
        out.push(':');
        write(value, depth + 1, out)?;
    }
    out.push('}');
    Ok(())
}

/// For a reader: a string without its quotes, and anything else as it is.
pub(super) fn shown(value: &RawValue) -> Result<String, String> {
    serde_json::from_str(value.get()).or_else(|_| tidy(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidied(text: &str) -> Result<String, String> {
        tidy(serde_json::from_str(text).unwrap())
    }

    #[test]
    fn a_list_comes_out_alike_whether_or_not_it_is_tidy_already() {
        assert_eq!(tidied(r#"[1,["a",2.50]]"#).unwrap(), r#"[1,["a",2.50]]"#);
        assert_eq!(tidied(r#"[1, ["a b", 2.50]]"#).unwrap(), r#"[1,["a b",2.50]]"#);
        assert_eq!(tidied(r#"[[{"b":1,"a":2}]]"#).unwrap(), r#"[[{"a":2,"b":1}]]"#);
        for padding in ["", " "] {
            let nested = |lists| format!("{}1{padding}{}", "[".repeat(lists), "]".repeat(lists));
            let is_taken = |lists| tidied(&nested(lists)).is_ok();
            assert!(is_taken(DEEPEST as usize - 1) && !is_taken(DEEPEST as usize));
        }
    }
}
