/* What takes the place of a statement that Verilator cannot elaborate.
 *
 * An instance whose module is missing, or does not fit its wires, would leave no netlist at all.
 * Its stand-in is a generate block of the same name that keeps its parameters and connections:
 *
 *     if (1) begin : fc1_inst
 *       localparam hwgate_module = "fixed_linear"; localparam hwgate_set_HAS_BIAS = (0);
 *       initial begin : hwgate_pin_data_in_0 $c(fc1_data_in_0); end
 *     end
 *
 * An assignment's stand-in keeps only its target.
 */
#ifndef HWGATE_RTL_NETLIST_STAND_IN_H
#define HWGATE_RTL_NETLIST_STAND_IN_H

#define STAND_IN_MODULE "hwgate_module"
#define STAND_IN_PARAMETER "hwgate_set_"
#define STAND_IN_ITEM "%zu_%s" /* after STAND_IN_PARAMETER: an index, and the list's name */
#define STAND_IN_PIN "hwgate_pin_"
#define STAND_IN_TARGET "hwgate_target_"
#define POSITIONAL_PIN "__pinNumber" /* as Verilator names them, from 1 */

#endif
