// Printed by `hotwick api csharp` from the engine's bindings.

// The engine implements the extern members.
#pragma warning disable 626

namespace Hotwick
{
    /// <summary>The name by which Lua knows a module, class or member.</summary>
    public sealed class BindingAttribute : System.Attribute
    {
        public readonly string Name;

        public BindingAttribute(string name)
        {
            Name = name;
        }
    }
}
