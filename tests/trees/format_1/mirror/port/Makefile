# Mine

include $(dir $(lastword $(MAKEFILE_LIST)))uncuda/hip.mk


a.o: a.hip
	$(HIP_CXX) -c $< -o $@
