//! Rewrites valid schemas that generators of clients misread into plainer ones that mean the same.

use serde_json::{Map, Value, json};

const REFERENCE: &str = "#/components/schemas/";

/// `schemars` writes the fields that all variants share, such as an event's `position`, beside the
/// list of variants, where generators lose them, and NSwag cannot compile a list of unnamed ones.
/// This makes each variant a whole, named schema.
pub(super) fn name_variants(schemas: &mut Map<String, Value>) {
    let originals = schemas.clone();
    for (name, schema) in &originals {
        let has_fields = |schema: &Value| schema.get("properties").is_some();
        if !choices(schema).is_some_and(|all| has_fields(schema) || all.iter().all(has_fields)) {
            continue;
        }
        let mut references = Vec::new();
        for (number, variant) in variants(schema, &originals).into_iter().enumerate() {
            let mut fields = variant["properties"].as_object().into_iter().flatten();
            let tag = fields.find_map(|(_, field)| field["const"].as_str());
            let full_name = match tag {
                Some(tag) => format!("{name}{}", pascal_case(tag)),
                None => format!("{name}Variant{number}"),
            };
            references.push(json!({ "$ref": format!("{REFERENCE}{full_name}") }));
            schemas.insert(full_name, variant);
        }
        schemas[name] = json!({ "anyOf": references });
        if let Some(description) = schema.get("description") {
            schemas[name]["description"] = description.clone();
        }
    }
}

fn choices(schema: &Value) -> Option<&Vec<Value>> {
    schema.get("anyOf").or(schema.get("oneOf"))?.as_array()
}

/// Each object that a schema allows, with all of its fields.
fn variants(schema: &Value, schemas: &Map<String, Value>) -> Vec<Value> {
    let target =
        schema["$ref"].as_str().and_then(|path| schemas.get(path.strip_prefix(REFERENCE)?));
    let mut found = match (target, choices(schema)) {
        (Some(target), _) => variants(target, schemas),
        (_, Some(choices)) => choices.iter().flat_map(|choice| variants(choice, schemas)).collect(),
        _ => vec![json!({ "type": "object", "properties": {}, "required": [] })],
    };
    for variant in &mut found {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            variant["properties"][name] = field.clone();
        }
        if let Some(required) = variant["required"].as_array_mut() {
            required.extend(schema["required"].as_array().into_iter().flatten().cloned());
        }
        if let (None, Some(description)) = (variant.get("description"), schema.get("description")) {
            variant["description"] = description.clone();
        }
    }
    found
}

fn pascal_case(tag: &str) -> String {
    let words = tag.split(|c: char| !c.is_ascii_alphanumeric());
    let parts = words.filter_map(|word| word.split_at_checked(1));
    parts.map(|(first, rest)| first.to_uppercase() + rest).collect()
}

/// `schemars` writes an enum whose values have comments as a `oneOf` of constants, which several
/// generators of clients cannot read. The comments go to its description instead.
pub(super) fn write_enums_plainly(value: &mut Value) {
    let words_of = |choice: &Value| match (&choice["const"], &choice["enum"]) {
        (word @ Value::String(_), _) => Some(vec![word.clone()]),
        (_, Value::Array(words)) if choice["type"] == "string" => Some(words.clone()),
        _ => None,
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(write_enums_plainly),
        Value::Object(schema) => {
            let choices =
                schema.get("oneOf").and_then(Value::as_array).cloned().unwrap_or_default();
            let words: Option<Vec<Vec<Value>>> = choices.iter().map(words_of).collect();
            if let Some(words) = words.filter(|words| !words.is_empty()) {
                let mut text =
                    schema.get("description").and_then(Value::as_str).unwrap_or("").to_owned();
                for choice in &choices {
                    if let (Some(word), Some(meaning)) =
                        (choice["const"].as_str(), choice["description"].as_str())
                    {
                        text += &format!("\n- `{word}`: {meaning}");
                    }
                }
                schema.remove("oneOf");
                schema.insert("type".into(), "string".into());
                schema.insert("enum".into(), words.concat().into());
                schema.insert("description".into(), text.trim().into());
            }
            schema.values_mut().for_each(write_enums_plainly);
        }
        _ => {}
    }
}
