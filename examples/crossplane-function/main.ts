import { serve } from "@crossplane-org/function-sdk-typescript";
import { compose } from "./compose.js";

serve(compose);
