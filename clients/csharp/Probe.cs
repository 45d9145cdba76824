using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Statescope
{
    /// <summary>Why a machine ignored an event.</summary>
    public enum Reason
    {
        /// <summary>The active state has no use for it.</summary>
        NoTransition = 1,
        /// <summary>A condition did not hold.</summary>
        GuardsRefused = 2,
        /// <summary>Its target is active.</summary>
        AlreadyThere = 3,
        /// <summary>It is kept until a state takes it.</summary>
        Deferred = 8,
        /// <summary>For any other reason.</summary>
        Declined = 13,
    }

    /// <summary>
    /// Reports, and optionally drives, one of the game's state machines. One thread uses it at a time. The machine
    /// begins with the first report, and ends when this or the scope is disposed. Add the handlers before that
    /// report; adding the first of a kind later starts a new life.
    /// </summary>
    public unsafe partial class Probe : IDisposable
    {
        private readonly Chart chart;
        private readonly ulong handle;
        private Action<int, string>? force;
        private Action<string, Value>? sendAny;
        private Dictionary<string, Action<Value>>? sends;

        internal Probe(Chart chart, string name)
        {
            byte* room = stackalloc byte[Utf8.Room(name)];
            this.chart = chart;
            handle = chart.Scope.AddProbe(this, chart.Handle, Utf8.Write(name, room));
        }

        /// <summary>
        /// The machine is now in the state with this path, because of the event <paramref name="cause"/> if one is
        /// named. A new path is added to the chart, and a state that is active already records nothing.
        /// </summary>
        public void Report(
            string path, string? cause = null, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            StoreValues();
            byte* pathRoom = stackalloc byte[Utf8.Room(path)];
            byte* causeRoom = stackalloc byte[Utf8.Room(cause)];
            Native.Check(Native.statescope_report_path(
                handle, Utf8.Write(path, pathRoom), Utf8.Write(cause, causeRoom), SourceFile.Of(file, line), line));
        }

        /// <summary>The same, for the state at this index of the shape's states.</summary>
        public void Report(
            int index, string? cause = null, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (values != null) StoreValues();
            Native.Check(cause == null
                ? Native.statescope_report(handle, index, null, SourceFile.Of(file, line), line)
                : ReportWithCause(index, cause, file, line));
        }

        /// <summary>The machine ignored an event.</summary>
        public void Refuse(string name, Reason reason = Reason.NoTransition)
        {
            StoreValues();
            byte* room = stackalloc byte[Utf8.Room(name)];
            Native.Check(Native.statescope_refuse(handle, Utf8.Write(name, room), reason));
        }

        /// <summary>Lets clients send this event. It is taken if the handler reports a change.</summary>
        public void OnSend(string name, Action handler) => OnSend(name, _ => handler());

        /// <summary>The same, for a handler that reads the payload.</summary>
        public void OnSend(string name, Action<Value> handler)
        {
            byte* room = stackalloc byte[Utf8.Room(name)];
            Native.Check(Native.statescope_chart_add_event(chart.Handle, Utf8.Write(name, room)));
            (sends ??= new(StringComparer.OrdinalIgnoreCase))[name] = handler;
            Support(Native.Supports.Send);
        }

        /// <summary>Lets clients send any event that has no handler of its own.</summary>
        public void OnSend(Action<string, Value> handler)
        {
            sendAny = handler;
            Support(Native.Supports.Send);
        }

        /// <summary>Lets clients force a state, whose path the handler gets. An unknown or active one never comes.</summary>
        public void OnForcePath(Action<string> handler) => SetForce((_, path) => handler(path), Native.Supports.ForcePath);

        /// <summary>Promises to step the machine only when <see cref="MayStep"/> says so, which lets clients pause it.</summary>
        public void AllowPause() => Support(Native.Supports.Pause);

        /// <summary>False while paused, but once for each step command.</summary>
        public bool MayStep() => Native.statescope_may_step(handle) != 0;

        /// <summary>Tells clients that the state is sampled, so that a brief one may be missing.</summary>
        public void MarkPolled() => Support(Native.Supports.Polled);

        /// <summary>Ends the machine. The next report begins a new life, as for a pooled object.</summary>
        public void End() => Native.Check(Native.statescope_end(handle));

        /// <summary>Ends the machine for good. Later calls do nothing.</summary>
        public void Dispose()
        {
            chart.Scope.RemoveProbe(handle);
            values = null;
            GC.SuppressFinalize(this);
        }

        internal void Run(in Command command)
        {
            switch (command.Verb)
            {
                case Native.Verb.Send when sends != null && sends.TryGetValue(command.Name, out Action<Value>? handler):
                    handler(command.Value);
                    break;
                case Native.Verb.Send:
                    sendAny?.Invoke(command.Name, command.Value);
                    break;
                case Native.Verb.Force:
                    force?.Invoke(command.Index, command.Name);
                    break;
                case Native.Verb.Set:
                    values?[command.Index].Set?.Invoke(command.Value);
                    // The setter may have adjusted what it was given.
                    RecordValues();
                    break;
                case Native.Verb.Watch:
                    StoreValues();
                    break;
            }
        }

        private protected void SetForce(Action<int, string> handler, Native.Supports how)
        {
            force = handler;
            Support(how);
        }

        private void Support(Native.Supports what) => Native.Check(Native.statescope_support(handle, what));

        // On its own, since a stackalloc would slow the report that has no event.
        private int ReportWithCause(int index, string cause, string file, int line)
        {
            byte* room = stackalloc byte[Utf8.Room(cause)];
            return Native.statescope_report(handle, index, Utf8.Write(cause, room), SourceFile.Of(file, line), line);
        }
    }

    /// <summary>A probe whose states are an enum's values, or classes.</summary>
    public sealed class Probe<TState> : Probe
        where TState : notnull
    {
        private readonly StateTable<TState> states;

        internal Probe(Chart chart, string name, StateTable<TState> states)
            : base(chart, name)
        {
            this.states = states;
        }

        /// <summary>The machine is now in this state, because of the event <paramref name="cause"/> if one is named.</summary>
        public void Report(
            TState state, string? cause = null, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            int index = states.IndexOf(state);
            if (index >= 0) Report(index, cause, file, line);
            else Report(states.NameOf(state), cause, file, line);
        }

        /// <summary>Lets clients force a state. It is taken if the handler reports a change.</summary>
        /// <param name="handler">Enters the state.</param>
        /// <param name="make">Gives the object for a state's class. The default calls its parameterless constructor.</param>
        public void OnForce(Action<TState> handler, Func<Type, TState>? make = null) =>
            SetForce((index, _) => handler(states.At(index, make)), Native.Supports.Force);
    }
}
