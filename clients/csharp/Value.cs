namespace Statescope
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing: the event came with no payload.</summary>
        None,
        /// <summary>A <see cref="Value.Number"/>.</summary>
        Number,
        /// <summary>An <see cref="Value.Integer"/>, which is given as a <see cref="Value.Number"/> too.</summary>
        Integer,
        /// <summary>A <see cref="Value.Boolean"/>.</summary>
        Boolean,
        /// <summary>A <see cref="Value.Text"/>.</summary>
        Text,
        /// <summary>A <see cref="Value.Vector"/>.</summary>
        Vector,
        /// <summary>Any other JSON, in <see cref="Value.Text"/>.</summary>
        Json,
    }

    /// <summary>An event's payload. A property of another kind than its own is zero or empty.</summary>
    public readonly unsafe struct Value
    {
        private readonly Native.Value native;
        private readonly string? text;

        internal Value(in Native.Value native, string? text = null)
        {
            this.native = native;
            this.text = text;
        }

        /// <summary>What it holds.</summary>
        public ValueKind Kind => native.Kind;

        /// <summary>The number, whole or not.</summary>
        public double Number => native.Number;

        /// <summary>The whole number.</summary>
        public long Integer => Kind == ValueKind.Integer ? native.Integer : 0;

        /// <summary>Whether it is the boolean true.</summary>
        public bool Boolean => Kind == ValueKind.Boolean && native.Integer != 0;

        /// <summary>The text, or the JSON.</summary>
        public string Text => text ?? "";

        /// <summary>A vector's parts, of which the first <see cref="Size"/> were given.</summary>
        public (double X, double Y, double Z, double W) Vector => (native.X, native.Y, native.Z, native.W);

        /// <summary>How many parts a vector has: 2 to 4.</summary>
        public int Size => native.Size;

        internal static Value Of(double number) => new(new() { Kind = ValueKind.Number, Number = number });

        internal static Value Of(long integer) => new(new() { Kind = ValueKind.Integer, Integer = integer });

        internal static Value Of(bool boolean) => new(new() { Kind = ValueKind.Boolean, Integer = boolean ? 1 : 0 });

        internal static Value Of(string? text) => new(new() { Kind = ValueKind.Text }, text);

        internal static Value Of(int size, float x, float y, float z = 0, float w = 0) =>
            new(new() { Kind = ValueKind.Vector, Size = size, X = x, Y = y, Z = z, W = w });

        /// <param name="room">At least <c>Utf8.Room(Text)</c> bytes.</param>
        internal Native.Value ToNative(byte* room)
        {
            Native.Value copy = native;
            copy.Text = Utf8.Write(text, room);
            return copy;
        }
    }
}
