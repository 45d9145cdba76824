using System;
using System.Collections.Generic;

namespace Statescope
{
    /// <summary>How a <see cref="Scope"/> records. They are read once, when it is made.</summary>
    public sealed class ScopeOptions
    {
        /// <summary>The game's name.</summary>
        public string Game { get; set; } = "game";

        /// <summary>The build's name or number.</summary>
        public string? Build { get; set; }

        /// <summary>Labels by which to pick recordings.</summary>
        public IDictionary<string, string> Tags { get; } = new Dictionary<string, string>();

        /// <summary>Lets clients send events, force states, set values and break.</summary>
        public bool AllowControl { get; set; }

        /// <summary>The server, "file:PATH" or "off". The default is STATESCOPE_URL, else http://127.0.0.1:7867.</summary>
        public string? Url { get; set; }

        /// <summary>The default is STATESCOPE_TOKEN.</summary>
        public string? Token { get; set; }

        /// <summary>A PEM file with the private CA to trust for https. The default is STATESCOPE_CA.</summary>
        public string? CaFile { get; set; }

        /// <summary>The folder where unsent records outlive a crash, or "off". The default is STATESCOPE_SPOOL.</summary>
        public string? Spool { get; set; }

        /// <summary>Room for records that the server has not acknowledged. The default is 16 MiB.</summary>
        public int? BufferBytes { get; set; }

        /// <summary>For headless simulations: how long a full buffer makes the game wait before it drops records.</summary>
        public TimeSpan WaitWhenFull { get; set; }

        /// <summary>How long shutdown waits for a connected server to take what is left. The default is 2 s.</summary>
        public TimeSpan? FlushTimeout { get; set; }

        /// <summary>How long the scope waits for the server's breakpoints, so that they catch the first entry.</summary>
        public TimeSpan WaitForBreakpoints { get; set; }

        /// <summary>Gives each record its own wall time, for one clock read each.</summary>
        public bool WallTimePerRecord { get; set; }

        /// <summary>Gets the scope's log, during a poll or shutdown. Without it, faults go to the standard error.</summary>
        public Action<string>? Log { get; set; }

        internal unsafe Native.ScopeOptions ToNative(Arguments memory) => new()
        {
            Game = memory.Text(Game),
            Build = memory.Text(Build),
            Tags = memory.List(Tags, tag => new Native.Tag { Key = memory.Text(tag.Key), Value = memory.Text(tag.Value) }),
            Url = memory.Text(Url),
            Token = memory.Text(Token),
            CaFile = memory.Text(CaFile),
            Spool = memory.Text(Spool),
            BufferBytes = checked((nuint)(BufferBytes ?? 0)),
            WaitWhenFull = WaitWhenFull.TotalSeconds,
            // To the library, 0 means the default.
            FlushTimeout = FlushTimeout == TimeSpan.Zero ? -1 : FlushTimeout?.TotalSeconds ?? 0,
            WaitForBreakpoints = WaitForBreakpoints.TotalSeconds,
            AllowControl = Convert.ToByte(AllowControl),
            WallTimePerRecord = Convert.ToByte(WallTimePerRecord),
            KeepLog = Convert.ToByte(Log != null),
        };
    }
}
