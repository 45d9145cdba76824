using System;
using System.Collections.Generic;

namespace Statescope
{
    public unsafe partial class Probe
    {
        // By the library's indices.
        private List<(Func<Value> Get, Action<Value>? Set)>? values;

        /// <summary>
        /// Shows a value to clients. It is read at each report and refusal, and in each poll while someone watches it.
        /// With a setter, clients may change it: between <paramref name="min"/> and <paramref name="max"/>, unless both
        /// are 0.
        /// </summary>
        public void Expose(string name, Func<double> get, Action<double>? set = null, double min = 0, double max = 0) =>
            Add(name, () => Value.Of(get()), set, value => value.Number, min, max);

        /// <inheritdoc cref="Expose(string, Func{double}, Action{double}, double, double)"/>
        public void Expose(string name, Func<float> get, Action<float>? set = null, double min = 0, double max = 0) =>
            Add(name, () => Value.Of(get()), set, value => (float)value.Number, min, max);

        /// <inheritdoc cref="Expose(string, Func{double}, Action{double}, double, double)"/>
        public void Expose(string name, Func<long> get, Action<long>? set = null, long min = 0, long max = 0) =>
            Add(name, () => Value.Of(get()), set, value => value.Integer, min, max);

        /// <inheritdoc cref="Expose(string, Func{double}, Action{double}, double, double)"/>
        public void Expose(string name, Func<int> get, Action<int>? set = null, int min = 0, int max = 0)
        {
            if (min == 0 && max == 0) (min, max) = (int.MinValue, int.MaxValue);
            Add(name, () => Value.Of(get()), set, value => (int)value.Integer, min, max);
        }

        /// <summary>Shows a value to clients. With a setter, they may change it.</summary>
        public void Expose(string name, Func<bool> get, Action<bool>? set = null) =>
            Add(name, () => Value.Of(get()), set, value => value.Boolean);

        /// <inheritdoc cref="Expose(string, Func{bool}, Action{bool})"/>
        public void Expose(string name, Func<string?> get, Action<string>? set = null) =>
            Add(name, () => Value.Of(get()), set, value => value.Text);

        /// <summary>Shows a vector, of whatever engine, as in <c>() => (position.x, position.y)</c>.</summary>
        public void Expose(string name, Func<(float X, float Y)> get, Action<(float X, float Y)>? set = null) =>
            Add(name, () => VectorOf(get()), set, value => ((float)value.Vector.X, (float)value.Vector.Y));

        /// <inheritdoc cref="Expose(string, Func{ValueTuple{float, float}}, Action{ValueTuple{float, float}})"/>
        public void Expose(
            string name, Func<(float X, float Y, float Z)> get, Action<(float X, float Y, float Z)>? set = null) =>
            Add(name, () => VectorOf(get()), set, value => ((float)value.Vector.X, (float)value.Vector.Y, (float)value.Vector.Z));

        /// <summary>Shows an enum by its values' names. With a setter, clients may choose one.</summary>
        public void Expose<TEnum>(string name, Func<TEnum> get, Action<TEnum>? set = null)
            where TEnum : struct, Enum
        {
            StateTable<TEnum> table = Choices<TEnum>.Table;
            Add(
                name, () => Value.Of(table.NameOf(get())), set, value => table.At(Array.IndexOf(table.Names, value.Text)),
                choices: table.Names);
        }

        /// <summary>Records the values that changed. Reports do so too.</summary>
        public void RecordValues()
        {
            StoreValues();
            Native.Check(Native.statescope_record_values(handle));
        }

        private static Value VectorOf((float X, float Y) parts) => Value.Of(2, parts.X, parts.Y);

        private static Value VectorOf((float X, float Y, float Z) parts) => Value.Of(3, parts.X, parts.Y, parts.Z);

        private void Add<T>(
            string name, Func<Value> get, Action<T>? set, Func<Value, T> convert, double min = 0, double max = 0,
            string[]? choices = null)
        {
            using var memory = new Arguments();
            Value first = get();
            byte* room = stackalloc byte[Utf8.Room(first.Text)];
            Native.Value native = first.ToNative(room);
            var options = new Native.ValueOptions
            {
                Tunable = Convert.ToByte(set != null),
                Min = min,
                Max = max,
                Choices = memory.Names(choices ?? Array.Empty<string>()),
            };
            int index = Native.Check(Native.statescope_expose(handle, memory.Text(name), &native, &options));
            if (index < 0) return;
            values ??= new();
            if (index == values.Count) values.Add(default);
            values[index] = (get, set == null ? null : value => set(convert(value)));
        }

        private void StoreValues()
        {
            for (int index = 0; index < values?.Count; ++index) Store(index, values[index].Get());
        }

        private void Store(int index, Value value)
        {
            byte* room = stackalloc byte[Utf8.Room(value.Text)];
            Native.Value native = value.ToNative(room);
            Native.Check(Native.statescope_store(handle, index, &native));
        }

        private static class Choices<TEnum>
            where TEnum : struct, Enum
        {
            public static readonly StateTable<TEnum> Table = new();
        }
    }
}
