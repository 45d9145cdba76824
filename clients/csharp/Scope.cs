using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Statescope
{
    /// <summary>
    /// The game's connection to Statescope. It connects in the background, and with no server the game runs the same.
    /// Once it is disposed, its methods and those of its charts and probes do nothing.
    /// </summary>
    public sealed unsafe class Scope : IDisposable
    {
        private readonly Action<string>? log;
        // Guards the two tables, and keeps the process's exit from shutting down in the middle of a poll.
        private readonly object gate = new();
        private readonly Dictionary<string, Chart> charts = new();
        private readonly Dictionary<ulong, Probe> probes = new();
        private bool polling;
        private bool disposed;

        /// <summary>Starts a recording.</summary>
        public Scope(ScopeOptions? options = null)
        {
            if (Native.statescope_abi() != Native.Abi)
            {
                throw new InvalidOperationException(
                    "statescope_c and Statescope.dll are of different versions; update both, and restart the editor");
            }
            options ??= new ScopeOptions();
            using var memory = new Arguments();
            Native.ScopeOptions native = options.ToNative(memory);
            Handle = Native.statescope_scope_create(&native);
            Recording = Handle != 0 ? Utf8.Read(Native.statescope_recording(Handle)) : throw Native.Failure();
            log = options.Log;
            AppDomain.CurrentDomain.DomainUnload += OnDomainUnload;
            AppDomain.CurrentDomain.ProcessExit += OnProcessExit;
        }

        /// <summary>The id under which the server keeps this run.</summary>
        public string Recording { get; }

        /// <summary>Whether a server is taking the records.</summary>
        public bool Connected => Native.statescope_connected(Handle) != 0;

        /// <summary>True while a client or a breakpoint holds all machines. A game may stop its simulation too.</summary>
        public bool Paused => Native.statescope_paused(Handle) != 0;

        internal ulong Handle { get; }

        /// <summary>The chart with this name, for states given by path or index. The first call makes it.</summary>
        public Chart Chart(string name, Shape? shape = null) =>
            Find(name, () => new Chart(this, name, shape ?? new Shape(), shape?.States));

        /// <summary>The chart with this name, whose states are an enum's values or classes. The first call makes it.</summary>
        /// <typeparam name="TState">An enum, or the base class or interface of the states.</typeparam>
        /// <param name="name">The chart's name.</param>
        /// <param name="shape">Anything else that is known of the chart. Its <c>States</c> are not read.</param>
        /// <param name="classes">The states' classes. The default is all that derive from it in its assembly.</param>
        public Chart<TState> Chart<TState>(string name, Shape? shape = null, IEnumerable<Type>? classes = null)
            where TState : notnull =>
            Find(name, () => new Chart<TState>(this, name, shape ?? new Shape(), new StateTable<TState>(classes)));

        /// <summary>Starts a frame: <see cref="Tick(double)"/>, then <see cref="Poll"/>.</summary>
        public void Frame(double seconds)
        {
            Tick(seconds);
            Poll();
        }

        /// <summary>Advances game time, which stamps the records that follow.</summary>
        public void Tick(double seconds) => Native.Check(Native.statescope_tick(Handle, seconds));

        /// <summary>The same, with the game's own frame number.</summary>
        public void Tick(double seconds, ulong frame) => Native.Check(Native.statescope_tick_frame(Handle, seconds, frame));

        /// <summary>
        /// Runs clients' commands and records watched values. Call it while no other thread uses a probe. If a handler
        /// throws, the other commands still run and are answered, and then the exception comes out of this call.
        /// </summary>
        public void Poll()
        {
            if (polling) return;
            polling = true;
            List<Exception>? thrown = null;
            while (NextCommand(out Probe? probe, out Command command))
            {
                try
                {
                    probe?.Run(command);
                }
                catch (Exception exception)
                {
                    (thrown ??= new()).Add(exception);
                }
            }
            polling = false;
            PassOnLog();
            if (thrown == null) return;
            if (thrown.Count == 1) ExceptionDispatchInfo.Capture(thrown[0]).Throw();
            throw new AggregateException(thrown);
        }

        /// <summary>Marks this moment in the recording, such as "level loaded".</summary>
        public void Bookmark(string label)
        {
            using var memory = new Arguments();
            Native.Check(Native.statescope_bookmark(Handle, memory.Text(label)));
        }

        /// <summary>For frames that rollback simulates again: nothing is recorded until <see cref="Unmute"/>.</summary>
        public void Mute() => Native.Check(Native.statescope_mute(Handle, 1));

        /// <summary>Records each machine's net change since <see cref="Mute"/> as a rewind.</summary>
        public void Unmute() => Native.Check(Native.statescope_mute(Handle, 0));

        /// <summary>Sends what is left, and ends the recording. True if the server has everything.</summary>
        public bool Shutdown()
        {
            bool complete;
            lock (gate) complete = Native.statescope_shutdown(Handle) != 0;
            PassOnLog();
            return complete;
        }

        /// <summary>Ends every probe and the recording. No other thread may be using them.</summary>
        public void Dispose()
        {
            AppDomain.CurrentDomain.DomainUnload -= OnDomainUnload;
            AppDomain.CurrentDomain.ProcessExit -= OnProcessExit;
            lock (gate)
            {
                disposed = true;
                foreach (ulong probe in probes.Keys) Native.Check(Native.statescope_probe_destroy(probe));
                probes.Clear();
            }
            try
            {
                // Inside a handler, destroying the scope answers the command first.
                if (!polling) Shutdown();
            }
            finally
            {
                lock (gate) Native.Check(Native.statescope_scope_destroy(Handle));
            }
        }

        internal ulong AddChart(byte* name, Native.Shape* shape) => Made(Native.statescope_chart_create(Handle, name, shape));

        internal ulong AddProbe(Probe probe, ulong chart, byte* name)
        {
            lock (gate)
            {
                ulong handle = Made(Native.statescope_probe_create(chart, name, 0, null));
                if (handle != 0) probes.Add(handle, probe);
                return handle;
            }
        }

        internal void RemoveProbe(ulong handle)
        {
            lock (gate)
            {
                if (probes.Remove(handle)) Native.Check(Native.statescope_probe_destroy(handle));
            }
        }

        private ulong Made(ulong handle) => handle != 0 || disposed ? handle : throw Native.Failure();

        private TChart Find<TChart>(string name, Func<TChart> make)
            where TChart : Chart
        {
            lock (gate)
            {
                if (!charts.TryGetValue(name, out Chart? chart)) charts.Add(name, chart = make());
                return chart as TChart
                    ?? throw new ArgumentException($"chart {name} was made with another type of state", nameof(name));
            }
        }

        private bool NextCommand(out Probe? probe, out Command command)
        {
            lock (gate)
            {
                Native.Command native = default;
                bool found = Native.statescope_next_command(Handle, &native) != 0;
                probes.TryGetValue(native.Probe, out probe);
                command = found ? new Command(native) : default;
                return found;
            }
        }

        private void PassOnLog()
        {
            while (log != null && NextLogLine() is string line) log(line);
        }

        private string? NextLogLine()
        {
            lock (gate)
            {
                byte* line = Native.statescope_next_log(Handle);
                return line == null ? null : Utf8.Read(line);
            }
        }

        // The native library outlives Unity's domain, and would keep this recording live until the editor quits.
        private void OnDomainUnload(object? sender, EventArgs arguments) => Dispose();

        // The game's threads may still be reporting, so nothing is freed.
        private void OnProcessExit(object? sender, EventArgs arguments)
        {
            lock (gate) _ = Native.statescope_shutdown(Handle);
        }
    }

    /// <summary>A command, copied out of the library's memory.</summary>
    internal readonly unsafe struct Command
    {
        public readonly Native.Verb Verb;
        public readonly int Index;
        public readonly string Name;
        public readonly Value Value;

        public Command(in Native.Command native)
        {
            Verb = native.Verb;
            Index = native.Index;
            Name = Utf8.Read(native.Name);
            Value = new Value(native.Value, Utf8.Read(native.Value.Text));
        }
    }
}
