//! Values that outlive the statement which gave them.

use std::ops::Range;

use super::Value;

/// Rows end to end, with their text in one allocation.
#[derive(Default)]
pub(crate) struct Buffer {
    cells: Vec<BufferedValue>,
    text: String,
    bytes: Vec<u8>,
}

enum BufferedValue {
    Null,
    Int(i64),
    Real(f64),
    Text(Range<usize>),
    Bytes(Range<usize>),
}

impl Buffer {
    pub(crate) fn push(&mut self, row: &[Value<'_>]) {
        for value in row {
            self.cells.push(match *value {
                Value::Null => BufferedValue::Null,
                Value::Int(number) => BufferedValue::Int(number),
                Value::Real(number) => BufferedValue::Real(number),
                Value::Text(text) => {
                    self.text.push_str(text);
                    BufferedValue::Text(self.text.len() - text.len()..self.text.len())
                }
                Value::Bytes(bytes) => {
                    self.bytes.extend_from_slice(bytes);
                    BufferedValue::Bytes(self.bytes.len() - bytes.len()..self.bytes.len())
                }
            });
        }
    }

    pub(crate) fn values(&self) -> Vec<Value<'_>> {
        let value = |cell: &BufferedValue| match cell {
            BufferedValue::Null => Value::Null,
            BufferedValue::Int(number) => Value::Int(*number),
            BufferedValue::Real(number) => Value::Real(*number),
            BufferedValue::Text(range) => Value::Text(&self.text[range.clone()]),
            BufferedValue::Bytes(range) => Value::Bytes(&self.bytes[range.clone()]),
        };
        self.cells.iter().map(value).collect()
    }

    /// Roughly the memory that it holds.
    pub(crate) fn size_in_bytes(&self) -> usize {
        self.cells.len() * size_of::<BufferedValue>() + self.text.len() + self.bytes.len()
    }
}
