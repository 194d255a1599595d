#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Evenmatch
{
    /// <summary>
    /// A JSON value. Unity and Godot have no JSON library in common, and this one needs no
    /// reflection, so code stripping cannot break it. A field that is missing reads as null.
    /// </summary>
    public readonly struct Json
    {
        // Null, a bool, a double, a string, a List<Json> or a Dictionary<string, Json>.
        readonly object? value;

        internal Json(object? value) => this.value = value;

        /// <exception cref="FormatException">The text is not JSON.</exception>
        public static Json Parse(string text) => new JsonParser(text).ReadAll();

        /// <summary>An object. Fields that are null are left out.</summary>
        public static Json Object(params (string Name, object? Value)[] fields) =>
            new Json(fields.Where(field => field.Value != null)
                .ToDictionary(field => field.Name, field => From(field.Value)));

        /// <summary>Converts a bool, number, string, dictionary or list, and what it holds.</summary>
        public static Json From(object? value) => value switch
        {
            Json json => json,
            null or bool or string => new Json(value),
            IDictionary fields => new Json(fields.Keys.Cast<object>()
                .ToDictionary(name => name.ToString()!, name => From(fields[name]))),
            IEnumerable items => new Json(items.Cast<object?>().Select(From).ToList()),
            // By way of its text, or 0.1f would become 0.10000000149.
            float number => new Json(double.Parse(
                number.ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture)),
            IConvertible number and not Enum => new Json(number.ToDouble(CultureInfo.InvariantCulture)),
            _ => throw new ArgumentException($"a {value.GetType()} cannot be written as JSON"),
        };

        public Json this[string name] =>
            value is Dictionary<string, Json> fields && fields.TryGetValue(name, out var field) ? field : default;

        public bool IsNull => value == null;
        public bool IsTrue => value is true;
        public string? Text => value as string;
        public double? Number => value as double?;
        public IReadOnlyList<Json> Items => value as List<Json> ?? new List<Json>();
        public IReadOnlyDictionary<string, Json> Fields =>
            value as Dictionary<string, Json> ?? new Dictionary<string, Json>();

        /// <summary>The value as JSON text.</summary>
        public override string ToString() => value switch
        {
            null => "null",
            bool truth => truth ? "true" : "false",
            double number => number.ToString("R", CultureInfo.InvariantCulture),
            string text => Quote(text),
            List<Json> items => $"[{string.Join(",", items)}]",
            _ => "{" + string.Join(",", Fields.Select(field => $"{Quote(field.Key)}:{field.Value}")) + "}",
        };

        static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (var symbol in text)
            {
                if (symbol < ' ' || symbol == '"' || symbol == '\\')
                    quoted.Append("\\u").Append(((int)symbol).ToString("x4"));
                else
                    quoted.Append(symbol);
            }
            return quoted.Append('"').ToString();
        }
    }

    sealed class JsonParser
    {
        const int MaxDepth = 200;

        readonly string text;
        int at;

        public JsonParser(string text) => this.text = text;

        public Json ReadAll()
        {
            var value = Read(0);
            SkipSpace();
            return at == text.Length ? value : throw Malformed();
        }

        Json Read(int depth)
        {
            if (depth > MaxDepth) throw Malformed();
            if (Take("null")) return default;
            if (Take("true")) return new Json(true);
            if (Take("false")) return new Json(false);
            if (Take("\"")) return new Json(ReadText());
            if (Take("["))
            {
                var items = new List<Json>();
                for (var isFirst = true; !Take("]"); isFirst = false)
                {
                    if (!isFirst) Expect(",");
                    items.Add(Read(depth + 1));
                }
                return new Json(items);
            }
            if (Take("{"))
            {
                var fields = new Dictionary<string, Json>();
                for (var isFirst = true; !Take("}"); isFirst = false)
                {
                    if (!isFirst) Expect(",");
                    Expect("\"");
                    var name = ReadText();
                    Expect(":");
                    fields[name] = Read(depth + 1);
                }
                return new Json(fields);
            }
            var start = at;
            while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
            return double.TryParse(text[start..at], NumberStyles.Float, CultureInfo.InvariantCulture, out var number)
                ? new Json(number)
                : throw Malformed();
        }

        string ReadText()
        {
            var read = new StringBuilder();
            for (var symbol = Next(); symbol != '"'; symbol = Next())
            {
                read.Append(symbol != '\\' ? symbol : Next() switch
                {
                    'b' => '\b',
                    'f' => '\f',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'u' => (char)int.Parse($"{Next()}{Next()}{Next()}{Next()}", NumberStyles.AllowHexSpecifier),
                    var same when same is '"' or '\\' or '/' => same,
                    _ => throw Malformed(),
                });
            }
            return read.ToString();
        }

        char Next() => at < text.Length ? text[at++] : throw Malformed();

        bool Take(string word)
        {
            SkipSpace();
            var isThere = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
            if (isThere) at += word.Length;
            return isThere;
        }

        void Expect(string word)
        {
            if (!Take(word)) throw Malformed();
        }

        void SkipSpace()
        {
            while (at < text.Length && text[at] is ' ' or '\t' or '\r' or '\n') at++;
        }

        FormatException Malformed() => new FormatException($"not JSON, at character {at}");
    }
}
